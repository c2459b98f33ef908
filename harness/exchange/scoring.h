/* How near a strategy comes to the best point of recorded spaces, and what its choices cost. */
#pragma once

#include "harness/exchange/replay.h"

enum { SCORING_COMPILERS_MAX = 256 };

/* Sums over the spaces so far. */
struct scoring {
    const struct strategy *strategy;
    int64_t budget; /* in steps */
    double step_ms; /* of recorded wall time; if 0, a step is an evaluation */
    int compilers;  /* that build queued points while others are timed */
    double *scores; /* `budget` of them; the caller's, zeroed */
    int64_t choice_count, compile_count;
    double choosing_ms, longest_choice_ms; /* of the processor's time */
};

/* Adds to scores[n - 1] the median over `repeats` seeds of the space's best time over the best of the first
 * n steps. */
bool scoring_add(struct scoring *scoring, const struct replay *replay, uint64_t first_seed, int repeats,
                 struct error *error);
