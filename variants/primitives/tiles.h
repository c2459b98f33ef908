/* Kernels in which a block takes a tile of block_size x items elements. */
#pragma once

#include "variants/primitives/arrays.h"

/* For those that look back (kernels/primitives/status.h). */
extern const struct parameter tiles_prefetch, tiles_polls, tiles_backwards;
#define LOOK_BACK_PARAMETERS &tiles_prefetch, &tiles_polls, &tiles_backwards

/* For a tile that is kept in shared memory. Call it first, and end the parameter's help with these words. */
void tiles_fit_items(struct plan *plan);
#define TILES_FIT_HELP "; at most 16 with under 48 KiB of shared memory"

int64_t tiles_length(const struct plan *plan);

/* At least 1. */
int64_t tiles_count(const struct plan *plan);

/* A block a tile. It declines a device without that much shared memory. */
struct geometry tiles_grid(struct plan *plan, int64_t shared_bytes);

/* Sets the dynamic shared memory of a CUDA launch; an OpenCL kernel declares its own. */
struct geometry tiles_with_shared(struct plan *plan, struct geometry geometry, int64_t shared_bytes);

/* Defines resident_blocks: how many blocks fit a multiprocessor at that many registers a thread. */
void tiles_budget_registers(struct plan *plan, int64_t registers);

/* A new array of statuses of that size, cleared. Call it before plan_kernel. */
int tiles_statuses(struct plan *plan, int64_t size_bytes);

/* The same, for one sum a tile (kernels/primitives/look_back.h). */
int tiles_sum_statuses(struct plan *plan);
