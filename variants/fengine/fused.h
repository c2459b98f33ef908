/* The steps that do everything in one kernel. */
#pragma once

#include "variants/fengine/ports.h"

/* Each has the ideas of those before it. */
enum fused_step { FUSED_ON_CHIP, FUSED_SLIDING, FUSED_INTEGER, FUSED_CLUSTERS };

extern const struct parameter fengine_points, fengine_block_size, fengine_frames, fengine_resident_blocks,
    fengine_run, fengine_cluster;
#define FUSED_PARAMETERS &fengine_points, &fengine_block_size, &fengine_frames, &fengine_resident_blocks

void fused_describe(struct plan *plan, enum fused_step step);
