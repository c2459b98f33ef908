/* Tiles: a block stages the later points in shared memory, a tile at a time.
 * Layout:  double points[size][3] -> int64 counts[bucket], which start at zero.
 * Mapping: a thread owns a point; a block walks from its own tile to the last. */
#include "kernels/sdh/counters.h"
#include "kernels/sdh/exact.h"

KERNEL void BLOCK_LIMIT(BLOCK_SIZE)
    count_tiled(GLOBAL const struct triple *RESTRICT points, GLOBAL const struct sdh_frame *RESTRICT frame,
                GLOBAL int64_t *counts, int size)
{
    SHARED struct triple tile[BLOCK_SIZE];
    SHARED uint32_t counters[COUNTER_COUNT];
    int64_t first = frame->first_row + block_index() * BLOCK_SIZE;
    if (first >= frame->end_row)
        return;
    int i = (int)first + thread_index();
    struct triple own = points[min(i, size - 1)];
    counters_clear(counters);
    for (int column = (int)first, done = 1; column < size; column += BLOCK_SIZE, done++) {
        tile[thread_index()] = points[min(column + thread_index(), size - 1)];
        sync_block();
        int end = i < frame->end_row ? min(BLOCK_SIZE, size - column) : 0;
        for (int k = max(0, i + 1 - column); k < end; k++)
            counters_add(counters, counts, exact_bucket(own, tile[k], frame), 1);
        sync_block();
        if (column + BLOCK_SIZE >= size || counters_are_due(done, BLOCK_SIZE * BLOCK_SIZE))
            counters_flush(counters, counts);
    }
}
