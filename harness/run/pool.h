/* The processes that measure: each rank's worker, and on rank 0 also workers that compile ahead.
 * Rank 0 hands out the requests, and the other ranks serve it. */
#pragma once

#include "harness/measure/worker.h"

/* One for each rank. */
struct pool_rank {
    char host[256];
    struct device_info devices[VARIANTS_MAX]; /* for each variant */
    bool shares_device; /* with another rank, so that their timings disturb each other */
    bool is_busy;
};

struct pool {
    int rank_count, compiler_count;
    struct pool_rank *ranks;
    struct worker *workers; /* rank 0's own, and then the compilers */
    double timeout_seconds;
};

/* Finds this rank's devices, and on rank 0 learns the others'. "auto" gives the ranks of a machine its
 * devices in turn. The pool starts zeroed, with its timeout set. */
bool pool_start(struct pool *pool, const struct variant_list *variants, const char *device_id,
                int compiler_count, struct error *error);

/* What the other ranks do until rank 0 stops the pool. */
bool pool_serve(struct pool *pool, struct error *error);

bool pool_submit(struct pool *pool, int rank, const struct request *request, struct error *error);

/* The result of a busy rank, or NULL in *record if it is not there yet. */
bool pool_collect(struct pool *pool, int rank, cJSON **record, struct error *error);

/* Sleeps until there may be something to collect. */
void pool_wait(const struct pool *pool);

void pool_stop(struct pool *pool);
