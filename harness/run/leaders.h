/* The fastest of many noisy measurements is partly luck. So a sweep's leaders are timed again, in
 * alternation. */
#pragma once

#include "harness/measure/worker.h"
#include "harness/run/experiment.h"
#include "harness/store/records.h"

/* Tells the listener each variant's winner among a run's records, as a copy of kind "best", and logs them as
 * the run's outcome.
 *
 * The leaders are the record of the highest rate and the next fastest of its shape and device. It stays the
 * winner unless another proves faster. "rivals" gives each other leader's ratio to the winner, and "tied"
 * says whether any failed to prove slower. If they could not be timed again, "unconfirmed" says why; a wrong
 * result in it is an error. */
bool leaders_name_winners(const struct experiment *experiment, const cJSON *records, const char *db_path,
                          record_visitor *listener, void *context, struct error *error);

struct leaders {
    int count;
    const cJSON *records[SIDES_MAX];
};

/* The part of that which judges the times. */
cJSON *leaders_winner(const struct leaders *leaders, const struct paired *paired);
