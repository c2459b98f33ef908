/* Look-back for a pass of a radix sort (Onesweep: Adinets and Merrill, 2022). Thread n follows the nth digit,
 * and reads WINDOW statuses at a time.
 * Layout:   status_t statuses[PASSES + 1 + tiles][RADIX]: each pass's starts from histogram.cu, a row of
 *           ticket counters, then a row a tile. A pass leaves every status RUNNING, and the next takes that
 *           state to mean ABSENT, so they are cleared only once. */
#pragma once

#include "kernels/primitives/status.h"

typedef status_t index_t;
#include "kernels/sort/tile.h"

#define PASSES (32 / RADIX_BITS)

/* Odd passes invert the high bit of the state, which swaps ABSENT and RUNNING. */
INLINE status_t in_pass(status_t status, int pass)
{
    return status ^ status_of(pass % 2 * RUNNING, 0);
}

INLINE GLOBAL status_t *tickets_of(GLOBAL status_t *statuses, int pass)
{
    return statuses + PASSES * RADIX + pass;
}

INLINE GLOBAL status_t *place_of(GLOBAL status_t *statuses, int tile)
{
    return statuses + (int64_t)(PASSES + 1 + tile) * RADIX + thread_index();
}

INLINE status_t await_status(GLOBAL status_t *statuses, const GLOBAL uint32_t *keys, int tile, int pass)
{
    status_t seen = 0;
#pragma unroll 1
    for (int poll = 0; poll < POLLS; poll++) {
        seen = status_read(place_of(statuses, tile));
        if (state_of(in_pass(seen, pass)) != ABSENT)
            return in_pass(seen, pass);
    }
    uint32_t count = 0;
#pragma unroll 1
    for (int i = 0; i < TILE; i++)
        count += digit_of(keys[(int64_t)tile * TILE + i], pass * RADIX_BITS) == own_digit(pass * RADIX_BITS);
    status_replace(place_of(statuses, tile), seen, in_pass(status_of(OWN, count), pass));
    return status_of(OWN, count);
}

/* The number of keys with this thread's digit in earlier tiles. */
INLINE index_t count_before(GLOBAL status_t *statuses, const GLOBAL uint32_t *keys, int tile, int pass)
{
    index_t count = 0;
    while (tile > 0) {
        status_t window[WINDOW];
        UNROLL
        for (int i = 0; i < WINDOW; i++)
            window[i] = i < tile ? in_pass(status_read(place_of(statuses, tile) - (i + 1) * RADIX), pass)
                                 : status_of(RUNNING, 0);
        int taken = 0;
        UNROLL
        for (int i = 0; i < WINDOW; i++)
            if (taken == i && state_of(window[i]) != ABSENT) {
                count += sum_of(window[i]);
                if (state_of(window[i]) == RUNNING)
                    return count;
                taken++;
            }
        tile -= taken;
        if (taken == 0) {
            status_t status = await_status(statuses, keys, --tile, pass);
            count += sum_of(status);
            if (state_of(status) == RUNNING)
                break;
        }
    }
    return count;
}

INLINE void publish_count(GLOBAL status_t *statuses, int tile, int pass, uint32_t count)
{
    if (thread_index() < RADIX)
        status_publish(place_of(statuses, tile), in_pass(status_of(OWN, count), pass));
}

/* Fills in memory->moves from what count_digits and start_counters gave. */
INLINE void find_moves(IN_SHARED struct tile_memory *memory, GLOBAL status_t *statuses,
                       const GLOBAL uint32_t *keys, int tile, int pass, uint32_t count, uint32_t start)
{
    if (thread_index() < RADIX) {
        index_t digit_start = statuses[pass * RADIX + thread_index()];
        index_t before = count_before(statuses, keys, tile, pass);
        status_publish(place_of(statuses, tile), in_pass(status_of(RUNNING, before + count), pass));
        memory->moves[own_digit(pass * RADIX_BITS)] = digit_start + before - start;
    }
    sync_block();
}
