/* Blelloch's scan of each tile in shared memory, with a spare word after every 32 so that the tree's strides
 * fall on different banks. The tiles' sums are scanned in the same way and added back.
 * Layout:   uint32 input[length] -> uint32 output[length], which may be the same; uint32 sums[tiles].
 * Mapping:  a block a tile, and two elements a thread.
 * Requires: SCAN_THREADS is a power of two. */
#include "kernels/prelude.h"

#define TILE (2 * SCAN_THREADS)
#define PADDED(index) ((index) + (index) / 32)

KERNEL void BLOCK_LIMIT(SCAN_THREADS)
    scan_tiles(const GLOBAL uint32_t *input, GLOBAL uint32_t *output, GLOBAL uint32_t *sums, int64_t length)
{
    SHARED uint32_t tree[PADDED(TILE)];
    int64_t first = block_index() * TILE;
    for (uint32_t i = thread_index(); i < TILE; i += SCAN_THREADS)
        tree[PADDED(i)] = first + i < length ? input[first + i] : 0;

    for (uint32_t width = 1; width < TILE; width *= 2) {
        sync_block();
        uint32_t right = 2 * width * (thread_index() + 1) - 1;
        if (right < TILE)
            tree[PADDED(right)] += tree[PADDED(right - width)];
    }
    if (thread_index() == 0) {
        sums[block_index()] = tree[PADDED(TILE - 1)];
        tree[PADDED(TILE - 1)] = 0;
    }
    for (uint32_t width = TILE / 2; width > 0; width /= 2) {
        sync_block();
        uint32_t right = 2 * width * (thread_index() + 1) - 1;
        if (right < TILE) {
            uint32_t before = tree[PADDED(right)];
            tree[PADDED(right)] = before + tree[PADDED(right - width)];
            tree[PADDED(right - width)] = before;
        }
    }
    sync_block();

    for (uint32_t i = thread_index(); i < TILE; i += SCAN_THREADS)
        if (first + i < length)
            output[first + i] = tree[PADDED(i)];
}

KERNEL void BLOCK_LIMIT(SCAN_THREADS)
    add_starts(GLOBAL uint32_t *RESTRICT values, const GLOBAL uint32_t *RESTRICT starts, int64_t length)
{
    int64_t first = block_index() * TILE;
    for (int i = thread_index(); i < TILE; i += SCAN_THREADS)
        if (first + i < length)
            values[first + i] += starts[block_index()];
}
