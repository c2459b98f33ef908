/* Checks variants against the reference and each other, on every pattern and many shapes. Nothing is timed
 * or logged. */
#pragma once

#include "harness/run/experiment.h"

/* Told of each case: a record with the point, its device, a status and perhaps a message. */
typedef bool comparison_listener(const cJSON *record, void *context, struct error *error);

/* With `any_pattern`, it tries each of the workload's patterns rather than the experiment's. */
bool comparison_run(const struct experiment *experiment, bool any_pattern, comparison_listener *listener,
                    void *context, struct error *error);

int64_t comparison_case_count(const struct experiment *experiment, bool any_pattern);
