/* The processes that measure: each rank's worker, and on rank 0 also workers that compile ahead.
 * Rank 0 hands out the requests, and the other ranks serve it. */
#pragma once

#include "harness/measure/worker.h"

/* One for each rank. */
struct lane {
    char host[256];
    struct device_info devices[VARIANTS_MAX]; /* for each variant */
    bool shares_device; /* with another rank, so that their timings disturb each other */
    bool is_busy;
};

struct crew {
    int lane_count, compiler_count;
    struct lane *lanes;
    struct worker *workers; /* rank 0's own, and then the compilers */
    double timeout_seconds;
};

/* Finds this rank's devices, and on rank 0 learns the others'. "auto" gives the ranks of a machine its
 * devices in turn. The crew starts zeroed, with its timeout set. */
bool crew_gather(struct crew *crew, const struct variant_list *variants, const char *device_id,
                 int compiler_count, struct error *error);

/* What the other ranks do until rank 0 disbands the crew. */
bool crew_serve(struct crew *crew, struct error *error);

bool crew_submit(struct crew *crew, int lane, const struct request *request, struct error *error);

/* The result of a busy lane, or NULL in *record if it is not there yet. */
bool crew_collect(struct crew *crew, int lane, cJSON **record, struct error *error);

/* Sleeps until there may be something to collect. */
void crew_wait(const struct crew *crew);

void crew_disband(struct crew *crew);
