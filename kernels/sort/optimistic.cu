/* Onesweep that ranks keys by atomic additions in shared memory, and checks the order that they gave.
 * Layout:   uint32 from[length] -> uint32 to[length], which do not overlap.
 * Mapping:  a block a tile. */
#include "kernels/sort/optimistic.h"

KERNEL void BLOCK_LIMITS(BLOCK_SIZE, RESIDENT_BLOCKS)
    sort_digit(const GLOBAL uint32_t *RESTRICT from, GLOBAL uint32_t *RESTRICT to, GLOBAL status_t *statuses,
               int64_t length, int pass)
{
    SHARED_STRUCT(struct tile_memory, memory);
    int index = claim_tile(tickets_of(statuses, pass), &memory->ticket);
    struct tile tile = tile_at(from, length, index, pass * RADIX_BITS);
    order_optimistically(memory, statuses, from, length, tile, index, pass);
    write_keys(memory, tile, to);
}
