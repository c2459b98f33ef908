/* Compaction in one pass: a warp packs its non-zero values into shared memory by ballot, the tile looks back
 * for the count before it, and the warp writes them out in whole cache lines.
 * Layout:   uint32 input[length] -> uint32 output[*count].
 * Mapping:  a block owns a tile and a warp a stretch of it, in rows of one element a lane.
 * Requires: the statuses are zero; input and output do not overlap. */
#define weight_of(value) ((value) != 0)
#include "kernels/primitives/look_back.h"

struct memory {
    uint32_t packed[TILE];
    struct look_back look_back;
};

KERNEL void BLOCK_LIMITS(BLOCK_SIZE, RESIDENT_BLOCKS)
    compact(const GLOBAL uint32_t *RESTRICT input, GLOBAL uint32_t *RESTRICT output, GLOBAL int64_t *count,
            GLOBAL status_t *statuses, int64_t length)
{
    SHARED_STRUCT(struct memory, memory);
    int tile = claim_tile(statuses, &memory->look_back.ticket);
    int64_t first = (int64_t)tile * TILE + warp_index() * WARP * ITEMS + lane_index();
    int left = (int)min(length - first, (int64_t)TILE);

    uint32_t values[ITEMS];
    if (left >= ITEMS * WARP) {
        UNROLL
        for (int row = 0; row < ITEMS; row++)
            values[row] = input[first + row * WARP];
    } else {
        UNROLL
        for (int row = 0; row < ITEMS; row++)
            values[row] = row * WARP < left ? input[first + row * WARP] : 0;
    }
    prefetch_ahead(input, tile, length);

    IN_SHARED uint32_t *packed = memory->packed + warp_index() * WARP * ITEMS;
    int kept = 0;
    UNROLL
    for (int row = 0; row < ITEMS; row++) {
        uint32_t keepers = warp_ballot(values[row] != 0);
        if (values[row])
            packed[kept + count_bits(keepers & lanes_below())] = values[row];
        kept += count_bits(keepers);
    }

    int64_t start = (int64_t)sum_before_warp(&memory->look_back, statuses, input, tile, kept);
    int offset = lane_index() - (int)(start & (WARP - 1));
    GLOBAL uint32_t *to = output + start + offset;
    UNROLL
    for (int row = 0; row <= ITEMS; row++)
        if ((uint32_t)(offset + row * WARP) < (uint32_t)kept)
            to[row * WARP] = packed[offset + row * WARP];
    if (tile == block_count() - 1 && thread_index() == BLOCK_SIZE - 1)
        *count = start + kept;
}
