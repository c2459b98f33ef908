/* Scan in one pass: a tile waits in registers while it looks back for the sum of the tiles before it.
 * Layout:   uint32 input[length] -> uint32 output[length].
 * Mapping:  a block owns a tile and a warp a stretch of it, in rows of one 16-byte vector a lane.
 * Requires: ITEMS is a multiple of 4; the statuses are zero; input and output do not overlap. */
#define weight_of(value) (value)
#include "kernels/primitives/look_back.h"

#define ROWS (ITEMS / 4)
#define ROW (4 * WARP)

INLINE uint4 load_some(const GLOBAL uint32_t *from, int count)
{
    uint4 vector;
    vector.x = count > 0 ? from[0] : 0;
    vector.y = count > 1 ? from[1] : 0;
    vector.z = count > 2 ? from[2] : 0;
    vector.w = count > 3 ? from[3] : 0;
    return vector;
}

INLINE void store_some(GLOBAL uint32_t *to, int count, uint4 vector)
{
    if (count > 0)
        to[0] = vector.x;
    if (count > 1)
        to[1] = vector.y;
    if (count > 2)
        to[2] = vector.z;
}

KERNEL void BLOCK_LIMITS(BLOCK_SIZE, RESIDENT_BLOCKS)
    scan(const GLOBAL uint32_t *RESTRICT input, GLOBAL uint32_t *RESTRICT output, GLOBAL status_t *statuses,
         int64_t length)
{
    SHARED struct look_back memory;
    int tile = claim_tile(statuses, &memory.ticket);
    int64_t first = (int64_t)tile * TILE + warp_index() * ROWS * ROW + 4 * lane_index();
    int left = (int)min(length - first, (int64_t)TILE);

    uint4 rows[ROWS];
    if (left >= ROWS * ROW) {
        UNROLL
        for (int row = 0; row < ROWS; row++)
            rows[row] = *(const GLOBAL uint4 *)(input + first + row * ROW);
    } else {
        UNROLL
        for (int row = 0; row < ROWS; row++)
            rows[row] = load_some(input + first + row * ROW, left - row * ROW);
    }
    prefetch_ahead(input, tile, length);

    uint32_t warp_total = 0;
    UNROLL
    for (int row = 0; row < ROWS; row++) {
        uint4 values = rows[row];
        uint32_t through = warp_inclusive_sum(values.x + values.y + values.z + values.w);
        rows[row].w = warp_total + through - values.w;
        rows[row].z = rows[row].w - values.z;
        rows[row].y = rows[row].z - values.y;
        rows[row].x = rows[row].y - values.x;
        warp_total += warp_read(through, WARP - 1);
    }

    uint32_t start = (uint32_t)sum_before_warp(&memory, statuses, input, tile, warp_total);
    UNROLL
    for (int row = 0; row < ROWS; row++) {
        uint4 sums = rows[row];
        sums.x += start, sums.y += start, sums.z += start, sums.w += start;
        if (left - row * ROW >= 4)
            *(GLOBAL uint4 *)(output + first + row * ROW) = sums;
        else
            store_some(output + first + row * ROW, left - row * ROW, sums);
    }
}
