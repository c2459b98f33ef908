/* The launch of the kernel that needs no corner turn. */
#pragma once

#include "harness/plan/plan.h"
#include "harness/workloads/xengine.h"

extern const struct parameter fused_block_size, fused_blocks_per_unit;

/* Adds the correlation of the first `spectra` spectra of `input` to `output`. */
void fused_launch(struct plan *plan, int input, int output, int64_t spectra);
