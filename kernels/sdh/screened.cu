/* Float distances, redone in double near a bucket's edge. The bound is proved in screen.h.
 * Layout:  float narrow[size][4] and double points[size][3] -> int64 counts[bucket], which start at zero.
 * Mapping: as balanced.cu. Every pair of a strip of columns is counted where float puts it, with no branch.
 *          The doubtful ones are then found again, taken out, and counted in double. */
#include "kernels/sdh/counters.h"
#include "kernels/sdh/exact.h"
#include "kernels/sdh/fixed.h"
#include "kernels/sdh/triangle.h"

#define STRIP_COLUMNS 32

/* Returns a bit for each column in which this thread may have a doubtful pair. */
INLINE uint32_t count_strip(const float4 *rows, IN_SHARED const float4 *columns, float4 period,
                            struct tile tile, int first, bool is_whole, IN_SHARED uint32_t *counters,
                            GLOBAL int64_t *counts)
{
    uint32_t doubts = 0;
    int end = is_whole ? STRIP_COLUMNS : min(STRIP_COLUMNS, tile.size - tile.column - first);
    UNROLL_BY_4
    for (int k = 0; k < end; k++) {
        float4 column = columns[first + k];
        uint32_t least = ~0u;
#pragma unroll
        for (int r = 0; r < POINTS_PER_THREAD; r++) {
            uint32_t fixed = fixed_distance(rows[r], column, period);
            if (is_whole || tile_has(tile, r, first + k))
                count_fixed(counters, counts, fixed);
            least = least_fraction(least, fixed);
        }
        if (least_is_doubtful(least))
            doubts |= 1u << k;
    }
    return doubts;
}

/* Takes a column's doubtful pairs out of the counts, and returns a bit for each one's row. */
INLINE uint32_t uncount_doubts(const float4 *rows, float4 column, float4 period, struct tile tile, int k,
                               IN_SHARED uint32_t *counters, GLOBAL int64_t *counts)
{
    uint32_t doubts = 0;
#pragma unroll
    for (int r = 0; r < POINTS_PER_THREAD; r++) {
        uint32_t fixed = fixed_distance(rows[r], column, period);
        if (IS_DOUBTFUL(fixed) && tile_has(tile, r, k)) {
            counters_add(counters, counts, BUCKET_OF(fixed), -1);
            doubts |= 1u << r;
        }
    }
    return doubts;
}

KERNEL void BLOCK_LIMITS(BLOCK_SIZE, RESIDENT_BLOCKS)
    count_screened(GLOBAL const struct triple *RESTRICT points, GLOBAL const struct sdh_frame *RESTRICT frame,
                   GLOBAL int64_t *counts, int size, GLOBAL const float4 *RESTRICT narrow)
{
    SHARED uint32_t counters[COUNTER_COUNT];
    SHARED float4 columns[BLOCK_SIZE];
    float4 period = {(float)(frame->extent[0] / frame->width), (float)(frame->extent[1] / frame->width),
                     (float)(frame->extent[2] / frame->width), 0};
    counters_clear(counters);
    struct tile tile = tile_first(frame, size);
    for (int64_t done = 1; tile.row < tile.end_row; done++) {
        float4 rows[POINTS_PER_THREAD];
#pragma unroll
        for (int r = 0; r < POINTS_PER_THREAD; r++)
            rows[r] = narrow[min(tile_row(tile, r), size - 1)];
        columns[thread_index()] = narrow[min(tile.column + thread_index(), size - 1)];
        sync_block();
#pragma unroll 1
        for (int first = 0; first < BLOCK_SIZE; first += STRIP_COLUMNS) {
            uint32_t doubts = tile_is_whole(tile)
                                  ? count_strip(rows, columns, period, tile, first, true, counters, counts)
                                  : count_strip(rows, columns, period, tile, first, false, counters, counts);
            for (; doubts; doubts &= doubts - 1) {
                int k = first + lowest_bit(doubts);
                struct triple column = points[tile.column + k];
                uint32_t left = uncount_doubts(rows, columns[k], period, tile, k, counters, counts);
                for (; left; left &= left - 1)
                    counters_add(counters, counts,
                                 exact_bucket(points[tile_row(tile, lowest_bit(left))], column, frame), 1);
            }
        }
        tile = tile_after(tile, (int)block_count());
        sync_block();
        if (tile.row >= tile.end_row || counters_are_due(done, TILE_ROWS * BLOCK_SIZE))
            counters_flush(counters, counts);
    }
}
