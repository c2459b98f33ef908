/* What v0.1 to v0.6 share: copy in, corner turn, correlate, copy out. */
#pragma once

#include "harness/plan/plan.h"
#include "harness/workloads/xengine.h"

extern const struct parameter two_pass_block_size;

struct two_pass {
    const char *kernels; /* the file with corner_turn and correlate */
    bool unpacks;        /* the corner turn writes two bytes a sample */
    bool is_tiled;       /* the corner turn has a block a tile, not a thread a sample */
    bool is_by_baseline; /* the correlation has a block a (channel, baseline), not a channel */
};

void two_pass_describe(struct plan *plan, struct two_pass step);
