/* One digit of a radix sort, around a scan: count each tile's digits, scan the counts into places, and move
 * each tile's keys there.
 * Layout:   uint32 from[length], places[RADIX][tiles] -> uint32 to[length].
 * Mapping:  a block a tile.
 * Requires: length is below 2^32. */
#include "kernels/prelude.h"

typedef uint32_t index_t;
#include "kernels/sort/tile.h"

KERNEL void BLOCK_LIMIT(BLOCK_SIZE)
    count_tiles(const GLOBAL uint32_t *RESTRICT from, GLOBAL uint32_t *places, int64_t length, int shift)
{
    SHARED uint32_t counts[RADIX];
    uint32_t keys[ITEMS];
    load_keys(tile_at(from, length, block_index(), shift), keys);
    if (thread_index() < RADIX)
        counts[thread_index()] = 0;
    sync_block();
    UNROLL
    for (int row = 0; row < ITEMS; row++)
        atomic_add_shared(&counts[digit_of(keys[row], shift)], 1u);
    sync_block();
    if (thread_index() < RADIX)
        places[thread_index() * block_count() + block_index()] = counts[own_digit(shift)];
}

KERNEL void BLOCK_LIMITS(BLOCK_SIZE, RESIDENT_BLOCKS)
    scatter_tiles(const GLOBAL uint32_t *RESTRICT from, const GLOBAL uint32_t *RESTRICT places,
                  GLOBAL uint32_t *RESTRICT to, int64_t length, int shift)
{
    SHARED_STRUCT(struct tile_memory, memory);
    struct tile tile = tile_at(from, length, block_index(), shift);
    uint32_t keys[ITEMS];
    load_keys(tile, keys);
    uint32_t start = start_counters(memory, tile, count_digits(memory, tile, keys));
    if (thread_index() < RADIX)
        memory->moves[own_digit(shift)] = places[thread_index() * block_count() + block_index()] - start;
    place_in_order(memory, tile, keys);
    sync_block();
    write_keys(memory, tile, to);
}
