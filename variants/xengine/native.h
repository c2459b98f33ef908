/* What v0.11 and v0.12 share: the blocks of kernels/xengine/native/, and how those cut up a shape. */
#pragma once

#include "variants/xengine/tensor.h"

enum { NATIVE_TILE_ROWS = 128 };

struct native_tiling {
    int64_t group_channels, window, tile, squares, job_diagonals; /* as in jobs.h */
    int64_t sets, set_jobs;
};

struct native_tiling native_tiling_of(const struct xengine_shape *shape);

/* What a kernel's copiers need. */
struct native_copiers {
    int64_t warpgroups, shared_bytes, stage_spectra;
};

/* Defines the kernel's constants, begins the stage "correlate", and returns the geometry of `blocks` blocks.
 * Several `parts` of the time add their sums. */
struct geometry native_begin(struct plan *plan, struct piece piece, struct native_copiers copiers,
                             int64_t blocks, int64_t parts);
