/* What the histogram's device steps share. */
#pragma once

#include "harness/plan/plan.h"
#include "harness/workloads/sdh.h"

extern const struct parameter sdh_block_size, sdh_copies, sdh_points_per_thread, sdh_blocks_per_unit;

struct sdh_buffers {
    int points, frame, counts;
};

/* Copies the inputs in, and defines what the kernels need. */
struct sdh_buffers sdh_begin(struct plan *plan);

/* A grid with a thread for each point, or one for a balanced triangle. */
struct geometry sdh_grid_of_points(const struct plan *plan);
struct geometry sdh_grid_of_tiles(const struct plan *plan);

/* Clears the counts, launches the kernel and copies them out. `extra` is one more buffer for it, or -1. */
void sdh_count(struct plan *plan, struct sdh_buffers buffers, int kernel, struct geometry grid, int extra);
