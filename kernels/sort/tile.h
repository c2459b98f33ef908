/* Orders one tile of keys by a digit in shared memory, so that each digit's keys go out as one run.
 * Mapping:  a subgroup of 32 threads (a warp, on NVIDIA's cards) owns a stretch of the tile, in rows of one
 *           key a thread, and has its own counter for each digit. Thread n does the sums of the nth digit.
 * Requires: index_t, which holds any place in the output; BLOCK_SIZE is at least RADIX. */
#pragma once

#include "kernels/sort/digits.h"

#define TILE (BLOCK_SIZE * ITEMS)
#define SUBGROUP 32
#define SUBGROUPS (BLOCK_SIZE / SUBGROUP)
#define own_digit(shift) nth_digit(thread_index(), shift)
#define subgroup_index() ((int)((uint32_t)thread_index() / SUBGROUP))

/* It fills the last tile, and has the last digit in every pass. */
#define FILLER 0x7FFFFFFFu

/* Spare words keep runs of equal length, as from evenly spaced keys, from all starting on one bank. */
#define SLOT(place) ((place) + (uint32_t)(place) / 64 * PADDING)

struct tile_memory {
    uint32_t ordered[SLOT(TILE)] __attribute__((aligned(16)));
    uint32_t counters[SUBGROUPS][RADIX];
    index_t moves[RADIX];     /* from a key's place in `ordered` to its place in the output */
    uint32_t run_ends[RADIX]; /* in `ordered`, of the nth digit */
    uint32_t warp_sums[RADIX];
    int ticket, shift, is_skewed, is_disordered;
};

struct tile {
    const GLOBAL uint32_t *keys;
    int length, shift;
};

INLINE struct tile tile_at(const GLOBAL uint32_t *keys, int64_t length, int64_t index, int shift)
{
    struct tile tile = {keys + index * TILE, (int)min(length - index * TILE, (int64_t)TILE), shift};
    return tile;
}

INLINE uint32_t key_at(struct tile tile, int i)
{
    return i < tile.length ? tile.keys[i] : FILLER;
}

INLINE void load_keys(struct tile tile, uint32_t *keys)
{
    int first = subgroup_index() * SUBGROUP * ITEMS + thread_index() % SUBGROUP;
    if (tile.length == TILE) {
        UNROLL
        for (int row = 0; row < ITEMS; row++)
            keys[row] = (tile.keys + first)[row * SUBGROUP];
    } else {
        UNROLL
        for (int row = 0; row < ITEMS; row++)
            keys[row] = key_at(tile, first + row * SUBGROUP);
    }
}

/* Returns the number of keys with this thread's digit. */
INLINE uint32_t count_digits(IN_SHARED struct tile_memory *memory, struct tile tile, const uint32_t *keys)
{
    IN_SHARED uint32_t *counters = memory->counters[subgroup_index()];
    if (thread_index() == 0)
        memory->shift = tile.shift;
    for (int digit = thread_index() % SUBGROUP; digit < RADIX; digit += SUBGROUP)
        counters[digit] = 0;
    sync_block();
    UNROLL
    for (int row = 0; row < ITEMS; row++)
        atomic_add_shared(&counters[digit_of(keys[row], tile.shift)], 1u);
    sync_block();
    uint32_t count = 0;
    if (thread_index() < RADIX)
        for (int subgroup = 0; subgroup < SUBGROUPS; subgroup++)
            count += memory->counters[subgroup][own_digit(tile.shift)];
    return count;
}

/* Turns each counter into the place of its first key in `ordered`. Returns that of this thread's digit. */
INLINE uint32_t start_counters(IN_SHARED struct tile_memory *memory, struct tile tile, uint32_t count)
{
    uint32_t start = warp_inclusive_sum(count) - count;
    if (thread_index() < RADIX && lane_index() == WARP - 1)
        memory->warp_sums[warp_index()] = start + count;
    sync_block();
    if (thread_index() < RADIX) {
        for (int warp = 0; warp < RADIX / WARP; warp++)
            start += warp < warp_index() ? memory->warp_sums[warp] : 0;
        memory->run_ends[thread_index()] = start + count;
        uint32_t place = start;
        for (int subgroup = 0; subgroup < SUBGROUPS; subgroup++) {
            uint32_t subgroup_count = memory->counters[subgroup][own_digit(tile.shift)];
            memory->counters[subgroup][own_digit(tile.shift)] = place;
            place += subgroup_count;
        }
    }
    sync_block();
    return start;
}

/* The shift, from where the compiler cannot know it. Else it keeps every key's digit from count_digits, and
 * runs out of registers. */
INLINE int fresh_shift(IN_SHARED struct tile_memory *memory)
{
    return *(volatile IN_SHARED int *)&memory->shift;
}

/* Puts the keys into `ordered`. Those with equal digits keep their order. */
INLINE void place_in_order(IN_SHARED struct tile_memory *memory, struct tile tile, const uint32_t *keys)
{
    IN_SHARED uint32_t *counters = memory->counters[subgroup_index()];
    int shift = fresh_shift(memory);
#if WARP == SUBGROUP
    UNROLL
    for (int row = 0; row < ITEMS; row++) {
        uint32_t digit = digit_of(keys[row], shift), alike = ~0u;
        UNROLL
        for (int bit = 0; bit < RADIX_BITS; bit++)
            asm volatile("{.reg .pred p; .reg .b32 v; and.b32 v, %1, %2; setp.ne.u32 p, v, 0;"
                         "vote.sync.ballot.b32 v, p, -1; @!p not.b32 v, v; and.b32 %0, %0, v;}"
                         : "+r"(alike)
                         : "r"(digit), "r"(1 << bit));
        int last = 31 - count_leading_zeros(alike);
        uint32_t rank = count_bits(alike & lanes_below()), place = 0;
        if (lane_index() == last)
            place = atomic_add_shared(&counters[digit], rank + 1);
        place = warp_read(place, last) + rank;
        memory->ordered[SLOT(place)] = keys[row];
        sync_warp();
    }
#else
    for (int i = 0; thread_index() % SUBGROUP == 0 && i < SUBGROUP * ITEMS; i++) {
        uint32_t key = key_at(tile, subgroup_index() * SUBGROUP * ITEMS + i);
        uint32_t place = counters[digit_of(key, shift)]++;
        memory->ordered[SLOT(place)] = key;
    }
#endif
}

INLINE void write_key(IN_SHARED struct tile_memory *memory, struct tile tile, GLOBAL uint32_t *output, int i)
{
    uint32_t key = memory->ordered[SLOT(i)];
    output[(index_t)(memory->moves[digit_of(key, tile.shift)] + i)] = key;
}

INLINE void write_keys(IN_SHARED struct tile_memory *memory, struct tile tile, GLOBAL uint32_t *output)
{
    if (tile.length == TILE) {
        UNROLL
        for (int row = 0; row < ITEMS; row++)
            write_key(memory, tile, output, row * BLOCK_SIZE + thread_index());
    } else {
#pragma unroll 1
        for (int i = thread_index(); i < tile.length; i += BLOCK_SIZE)
            write_key(memory, tile, output, i);
    }
}
