/* Onesweep that writes each digit's run in rows that match the output's cache lines, so that only the two
 * ends of a run fill part of a line.
 * Layout:   uint32 from[length] -> uint32 to[length], which do not overlap.
 * Mapping:  a block a tile; a subgroup writes a run at a time. */
#include "kernels/sort/optimistic.h"

/* Enough for nearly every run of random keys. */
#define USUAL_ROWS (TILE / RADIX / SUBGROUP + 2)

INLINE void write_run(IN_SHARED struct tile_memory *memory, struct tile tile, GLOBAL uint32_t *output, int n)
{
    int start = n > 0 ? memory->run_ends[n - 1] : 0, end = memory->run_ends[n];
    index_t move = memory->moves[nth_digit(n, tile.shift)];
    int i = start - (int)((move + start) % SUBGROUP) + thread_index() % SUBGROUP;
    UNROLL
    for (int row = 0; row < USUAL_ROWS; row++, i += SUBGROUP)
        if (i >= start && i < end)
            output[(index_t)(move + i)] = memory->ordered[SLOT(i)];
#pragma unroll 1
    for (; i < end; i += SUBGROUP)
        output[(index_t)(move + i)] = memory->ordered[SLOT(i)];
}

/* The subgroups rotate, so that neither a narrow range of digits nor multiples of 16 all fall to one. */
INLINE void write_runs(IN_SHARED struct tile_memory *memory, struct tile tile, GLOBAL uint32_t *output)
{
    for (uint32_t round = 0; round * SUBGROUPS < RADIX; round++) {
        uint32_t n = round * SUBGROUPS + (subgroup_index() + round) % SUBGROUPS;
        if (n < RADIX)
            write_run(memory, tile, output, n);
    }
}

KERNEL void BLOCK_LIMITS(BLOCK_SIZE, RESIDENT_BLOCKS)
    sort_digit(const GLOBAL uint32_t *RESTRICT from, GLOBAL uint32_t *RESTRICT to, GLOBAL status_t *statuses,
               int64_t length, int pass)
{
    SHARED_STRUCT(struct tile_memory, memory);
    int index = claim_tile(tickets_of(statuses, pass), &memory->ticket);
    struct tile tile = tile_at(from, length, index, pass * RADIX_BITS);
    if (order_optimistically(memory, statuses, from, length, tile, index, pass))
        write_runs(memory, tile, to);
    else
        write_keys(memory, tile, to);
}
