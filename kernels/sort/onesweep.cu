/* One digit of a radix sort in one pass: a tile looks back for each digit's count in the tiles before it.
 * Layout:   uint32 from[length] -> uint32 to[length], which do not overlap.
 * Mapping:  a block a tile. */
#include "kernels/sort/onesweep.h"

KERNEL void BLOCK_LIMITS(BLOCK_SIZE, RESIDENT_BLOCKS)
    sort_digit(const GLOBAL uint32_t *RESTRICT from, GLOBAL uint32_t *RESTRICT to, GLOBAL status_t *statuses,
               int64_t length, int pass)
{
    SHARED_STRUCT(struct tile_memory, memory);
    int index = claim_tile(tickets_of(statuses, pass), &memory->ticket);
    struct tile tile = tile_at(from, length, index, pass * RADIX_BITS);
    uint32_t keys[ITEMS];
    load_keys(tile, keys);
    prefetch_ahead(from, index, length);
    uint32_t count = count_digits(memory, tile, keys);
    publish_count(statuses, index, pass, count);
    uint32_t start = start_counters(memory, tile, count);
    place_in_order(memory, tile, keys);
    find_moves(memory, statuses, from, index, pass, count, start);
    write_keys(memory, tile, to);
}
