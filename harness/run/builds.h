/* Compiling ahead: the pool's compilers fill the compile cache with the points that a search will take next.
 */
#pragma once

#include "harness/run/pool.h"
#include "harness/run/tuning.h"

/* The caller fills in the first part. */
struct builds {
    struct pool *pool;
    struct request (*request_at)(const void *context, int64_t point);
    const void *context;

    uint8_t *states;             /* of each point */
    int64_t points[WORKERS_MAX]; /* of each worker */
    bool overlaps;               /* compiling goes on while a point is timed */
};

/* How many to start. Preparing then keeps those that suit the devices. */
int builds_most_compilers(const struct tuning *tuning);
bool builds_prepare(struct builds *builds, const struct tuning *tuning, struct error *error);
void builds_release(struct builds *builds);

/* Gives idle compilers work. `point` is the first rank's, or NO_POINT; the budget has `left` more. */
bool builds_advance(struct builds *builds, int64_t point, const struct search *search, int64_t left,
                    struct error *error);
bool builds_collect(struct builds *builds, struct error *error);

/* Whether a point may be measured now. */
bool builds_allow(const struct builds *builds, int64_t point);
