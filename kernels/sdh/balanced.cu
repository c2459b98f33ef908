/* Balanced triangle: every block gets as many tiles, and a thread keeps several points in registers.
 * Layout:  double points[size][3] -> int64 counts[bucket], which start at zero.
 * Mapping: see triangle.h; a tile's columns are in shared memory. */
#include "kernels/sdh/counters.h"
#include "kernels/sdh/exact.h"
#include "kernels/sdh/triangle.h"

KERNEL void BLOCK_LIMIT(BLOCK_SIZE)
    count_balanced(GLOBAL const struct triple *RESTRICT points, GLOBAL const struct sdh_frame *RESTRICT frame,
                   GLOBAL int64_t *counts, int size)
{
    SHARED struct triple columns[BLOCK_SIZE];
    SHARED uint32_t counters[COUNTER_COUNT];
    counters_clear(counters);
    struct tile tile = tile_first(frame, size);
    for (int64_t done = 1; tile.row < tile.end_row; done++) {
        struct triple rows[POINTS_PER_THREAD];
#pragma unroll
        for (int r = 0; r < POINTS_PER_THREAD; r++)
            rows[r] = points[min(tile_row(tile, r), size - 1)];
        columns[thread_index()] = points[min(tile.column + thread_index(), size - 1)];
        sync_block();
        for (int k = 0; k < min(BLOCK_SIZE, size - tile.column); k++) {
#pragma unroll
            for (int r = 0; r < POINTS_PER_THREAD; r++)
                if (tile_has(tile, r, k))
                    counters_add(counters, counts, exact_bucket(rows[r], columns[k], frame), 1);
        }
        tile = tile_after(tile, (int)block_count());
        sync_block();
        if (tile.row >= tile.end_row || counters_are_due(done, TILE_ROWS * BLOCK_SIZE))
            counters_flush(counters, counts);
    }
}
