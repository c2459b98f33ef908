/* Look-back for a pass of a radix sort (Onesweep: Adinets and Merrill, 2022). Thread n follows the nth digit,
 * and reads WINDOW notices at a time. Layout:   notice_t board[PASSES + 1 + tiles][RADIX]: each pass's starts
 * from histogram.cu, a row of ticket counters, then a row a tile. A pass leaves every notice RUNNING, and the
 * next takes that state to mean ABSENT, so the board is cleared only once. */
#pragma once

#include "kernels/primitives/board.h"

typedef notice_t index_t;
#include "kernels/sort/tile.h"

#define PASSES (32 / RADIX_BITS)

/* Odd passes invert the high bit of the state, which swaps ABSENT and RUNNING. */
INLINE notice_t in_pass(notice_t notice, int pass)
{
    return notice ^ notice_of(pass % 2 * RUNNING, 0);
}

INLINE GLOBAL notice_t *tickets_of(GLOBAL notice_t *board, int pass)
{
    return board + PASSES * RADIX + pass;
}

INLINE GLOBAL notice_t *place_of(GLOBAL notice_t *board, int tile)
{
    return board + (int64_t)(PASSES + 1 + tile) * RADIX + thread_index();
}

INLINE notice_t await_notice(GLOBAL notice_t *board, const GLOBAL uint32_t *keys, int tile, int pass)
{
    notice_t seen = 0;
#pragma unroll 1
    for (int poll = 0; poll < POLLS; poll++) {
        seen = board_read(place_of(board, tile));
        if (state_of(in_pass(seen, pass)) != ABSENT)
            return in_pass(seen, pass);
    }
    uint32_t count = 0;
#pragma unroll 1
    for (int i = 0; i < TILE; i++)
        count += digit_of(keys[(int64_t)tile * TILE + i], pass * RADIX_BITS) == own_digit(pass * RADIX_BITS);
    board_replace(place_of(board, tile), seen, in_pass(notice_of(OWN, count), pass));
    return notice_of(OWN, count);
}

/* The number of keys with this thread's digit in earlier tiles. */
INLINE index_t count_before(GLOBAL notice_t *board, const GLOBAL uint32_t *keys, int tile, int pass)
{
    index_t count = 0;
    while (tile > 0) {
        notice_t window[WINDOW];
        UNROLL
        for (int i = 0; i < WINDOW; i++)
            window[i] = i < tile ? in_pass(board_read(place_of(board, tile) - (i + 1) * RADIX), pass)
                                 : notice_of(RUNNING, 0);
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
            notice_t notice = await_notice(board, keys, --tile, pass);
            count += sum_of(notice);
            if (state_of(notice) == RUNNING)
                break;
        }
    }
    return count;
}

INLINE void post_count(GLOBAL notice_t *board, int tile, int pass, uint32_t count)
{
    if (thread_index() < RADIX)
        board_post(place_of(board, tile), in_pass(notice_of(OWN, count), pass));
}

/* Fills in memory->moves from what count_digits and start_counters gave. */
INLINE void find_moves(IN_SHARED struct tile_memory *memory, GLOBAL notice_t *board,
                       const GLOBAL uint32_t *keys, int tile, int pass, uint32_t count, uint32_t start)
{
    if (thread_index() < RADIX) {
        index_t digit_start = board[pass * RADIX + thread_index()];
        index_t before = count_before(board, keys, tile, pass);
        board_post(place_of(board, tile), in_pass(notice_of(RUNNING, before + count), pass));
        memory->moves[own_digit(pass * RADIX_BITS)] = digit_start + before - start;
    }
    sync_block();
}
