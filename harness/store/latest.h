/* Measurements of any workload, chosen by name. A group is those of one variant, device and shape. */
#pragma once

#include "harness/base/values.h"
#include "harness/store/records.h"

/* NULL matches anything. */
struct selection {
    const char *db_path;
    const char *workload, *variant;
    const char *device; /* a part of its name */
    const char *backend;
    struct values shape; /* dimensions that must have these sizes */
};

/* Shows all of them, one at a time and in the order of the log, to each of `passes`, which ends with NULL.
 * Every pass sees the same ones. */
bool selection_visit(const struct selection *selection, record_visitor *const *passes, void *context,
                     struct error *error);

/* The latest measurement of each point, with the sources that its group was last measured with. The array is
 * ordered by group. */
cJSON *selection_latest(const struct selection *selection, struct error *error);

bool records_agree_on(const cJSON *a, const cJSON *b, const char *key);
bool records_share_group(const cJSON *a, const cJSON *b);
