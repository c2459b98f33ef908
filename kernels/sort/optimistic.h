/* A key takes its place in the tile with one atomic addition, instead of a ballot for each bit. Nothing
 * promises the order in which additions to one counter happen, so the result is checked: the tile must be in
 * order on this digit and all lower ones, which is all that the next pass needs. A tile that fails is placed
 * again, one key at a time.
 * Requires: ITEMS is a multiple of 4. */
#pragma once

#include "kernels/sort/onesweep.h"

#define BATCH 4

INLINE void place_by_atomics(IN_SHARED struct tile_memory *memory, const uint32_t *keys)
{
    IN_SHARED uint32_t *counters = memory->counters[subgroup_index()];
    int shift = fresh_shift(memory);
    UNROLL
    for (int first = 0; first < ITEMS; first += BATCH) {
        uint32_t places[BATCH];
        UNROLL
        for (int i = 0; i < BATCH; i++)
            places[i] = atomic_add_shared(&counters[digit_of(keys[first + i], shift)], 1u);
        UNROLL
        for (int i = 0; i < BATCH; i++)
            memory->ordered[SLOT(places[i])] = keys[first + i];
    }
}

/* Checks this thread's part of `ordered`, four keys at a time. */
INLINE bool is_in_order(IN_SHARED struct tile_memory *memory, struct tile tile)
{
    int unsorted_bits = 32 - RADIX_BITS - tile.shift;
    uint32_t scale = 1u << unsorted_bits, sign = SIGN << unsorted_bits;
    bool is_right = true;
    UNROLL
    for (int row = 0; row < ITEMS / 4; row++) {
        int i = 4 * (row * BLOCK_SIZE + thread_index());
        uint4 keys = *(IN_SHARED uint4 *)&memory->ordered[SLOT(i)];
        uint32_t x = keys.x * scale + sign, y = keys.y * scale + sign, z = keys.z * scale + sign,
                 w = keys.w * scale + sign, before = warp_read(w, lane_index() - 1);
        if (lane_index() == 0)
            before = i > 0 ? memory->ordered[SLOT(i - 1)] * scale + sign : 0;
        is_right &= (before <= x) & (x <= y) & (y <= z) & (z <= w);
    }
    return is_right;
}

/* Each counter now marks the end of its keys, so this works from the last key to the first. */
INLINE void place_again(IN_SHARED struct tile_memory *memory, struct tile tile)
{
    IN_SHARED uint32_t *counters = memory->counters[subgroup_index()];
#pragma unroll 1
    for (int i = SUBGROUP * ITEMS - 1; thread_index() % SUBGROUP == 0 && i >= 0; i--) {
        uint32_t key = tile.keys[subgroup_index() * SUBGROUP * ITEMS + i];
        uint32_t place = --counters[digit_of(key, tile.shift)];
        memory->ordered[SLOT(place)] = key;
    }
}

/* Fills in `ordered` and `moves`. Returns true for a whole tile in which no digit is common. */
INLINE bool order_optimistically(IN_SHARED struct tile_memory *memory, GLOBAL status_t *statuses,
                                 const GLOBAL uint32_t *from, int64_t length, struct tile tile, int index,
                                 int pass)
{
    uint32_t keys[ITEMS];
    load_keys(tile, keys);
    prefetch_ahead(from, index, length);
    if (thread_index() == 0)
        memory->is_skewed = memory->is_disordered = 0;
    uint32_t count = count_digits(memory, tile, keys);
    publish_count(statuses, index, pass, count);
    if (count > TILE / 8)
        memory->is_skewed = 1;
    uint32_t start = start_counters(memory, tile, count);

    /* Additions to one counter take turns, so a common digit is faster by ballot. The check cannot tell a
     * filler from a key. */
    bool is_plain = !memory->is_skewed && tile.length == TILE;
    if (is_plain)
        place_by_atomics(memory, keys);
    else
        place_in_order(memory, tile, keys);
    sync_block();
    if (is_plain && pass > 0 && !is_in_order(memory, tile))
        memory->is_disordered = 1;
    find_moves(memory, statuses, from, index, pass, count, start);
    if (memory->is_disordered)
        place_again(memory, tile);
    sync_block();
    return is_plain;
}
