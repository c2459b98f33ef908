/* The scan of tiles in shared memory, for the steps that are built on it. */
#pragma once

#include "variants/primitives/arrays.h"

enum { TILED_LEVELS_MAX = 8 };

/* Level 0 is the array, and each further level the sums of the tiles of the one before. */
struct tiled_scan {
    int scan_tiles, add_starts;
    int64_t threads;
    int level_count;
    struct tiled_level {
        int64_t length, tiles;
        int sums;
    } levels[TILED_LEVELS_MAX];
};

struct tiled_scan tiled_scan_prepare(struct plan *plan, int64_t length, int64_t threads);

/* The input may be the output. */
void tiled_scan_launch(struct plan *plan, const struct tiled_scan *scan, int input, int output);
