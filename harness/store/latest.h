/* Measurements of any workload, chosen by name. A group is those of one variant, device, shape and pattern.
 */
#pragma once

#include "harness/store/filter.h"
#include "harness/store/records.h"

/* Shows all that match, one at a time and in the order of the log, to each of `passes`, which ends with NULL.
 * Every pass sees the same ones. */
bool measurements_visit(struct store *store, const struct filter *filter, record_visitor *const *passes,
                        void *context, struct error *error);

/* The latest measurement of each point, with the sources that its group was last measured with. The array is
 * ordered by group. */
cJSON *measurements_latest(struct store *store, const struct filter *filter, struct error *error);

/* The best "params" of a record's variant on other devices and shapes: each one's winner, then each one's
 * second best, and so on. */
cJSON *measurements_elsewhere(struct store *store, const cJSON *record, struct error *error);

/* The device, among those whose names start so, that has a measurement with the variant, parameters, time and
 * date of `record`; or an empty name. */
bool measurement_device_like(struct store *store, const cJSON *record, const char *start,
                             struct device_label *device, struct error *error);
bool measurements_have_device(struct store *store, const char *device, bool *has, struct error *error);

bool records_agree_on(const cJSON *a, const cJSON *b, const char *key);
bool records_share_group(const cJSON *a, const cJSON *b);
