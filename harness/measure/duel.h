/* A duel times a few points in alternation, one run each in every round, so that drift touches all alike.
 *
 * Like a measurement it takes place in a second process, `harness duel`, which verifies each side before and
 * after. A request is one JSON line, and so is the answer. */
#pragma once

#include <sys/types.h>

#include "harness/measure/bench.h"
#include "harness/store/ratio.h"

enum { DUEL_SIDES_MAX = 3, DUEL_SOCKET = 3 };

struct duel {
    int side_count;
    struct request sides[DUEL_SIDES_MAX];
    bool is_resident;
    double threshold;       /* of the verdicts, as a fraction; it ends early once they are plain */
    double sample_seconds;  /* the limit, which gives way until there are enough rounds for an interval */
    double timeout_seconds; /* for one run */

    int round_count; /* the outcome */
    double ms[DUEL_SIDES_MAX][PAIRS_MAX];
};

/* The process, which serves one duel after another. It starts zeroed. */
struct arena {
    pid_t pid;
    FILE *answers;
};

bool duel_run(struct arena *arena, struct duel *duel, struct error *error);
void arena_close(struct arena *arena);

/* The process's side. */
bool duel_serve(struct error *error);
