/* The fastest of many noisy measurements is partly luck. So a sweep's leaders meet again, in a duel. */
#pragma once

#include "harness/measure/duel.h"
#include "harness/run/experiment.h"

/* Sets *best to a variant's winner among the records, or to NULL if none is ok. It is a copy of kind "best".
 *
 * The leaders are the record of the highest rate and the next fastest of its shape and device. It stays the
 * winner unless another proves faster. "rivals" gives each other leader's ratio to the winner, and "tied"
 * says whether any failed to prove slower. If the duel could not be held, "unconfirmed" says why; a wrong
 * result in it is an error. */
bool leaders_settle(const struct experiment *experiment, const struct variant *variant, const cJSON *records,
                    struct arena *arena, cJSON **best, struct error *error);

struct leaders {
    int count;
    const cJSON *records[DUEL_SIDES_MAX];
};

/* The part of that which judges a duel that has been held. */
cJSON *leaders_winner(const struct leaders *leaders, const struct duel *duel);
