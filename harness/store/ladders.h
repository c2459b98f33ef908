/* Users' workloads as the log knows them. Their variants have names and hashes, and cannot run. */
#pragma once

#include "harness/base/files.h"
#include "harness/catalog/user_workload.h"
#include "harness/store/filter.h"

struct logged_ladder {
    struct user_workload user;
    cJSON *run, *measured; /* what the variants point into */
    struct variant variants[VARIANTS_MAX];
    struct logged_parameter {
        struct parameter parameter; /* the one that was varied most */
        const struct parameter *list[2];
    } parameters[VARIANTS_MAX];
};

/* The steps of the latest run of the filter's workload, and then any other variants that were measured. Each
 * has the sources that it was last measured with. The default shape is the largest of those with the most
 * variants, among the shapes of the variant that matches and was measured last.
 *
 * Without a workload, the filter means the user's one measured last, unless the default workload matches too.
 * *ladder is NULL for a built-in workload, or for one that the log lacks. The caller destroys it. */
bool logged_ladder_load(struct store *store, const struct filter *filter, struct logged_ladder **ladder,
                        struct error *error);
void logged_ladder_destroy(struct logged_ladder *ladder);

/* The file that a user's workload was last run from. It is empty if the log knows none. */
bool logged_ladder_file(const char *db_path, const char *workload, struct path *file, struct error *error);
