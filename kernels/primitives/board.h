/* The board on which the tiles of a single-pass kernel post their sums for later tiles (decoupled look-back:
 * Merrill and Garland, 2016). A notice is one word of NOTICE_BITS, with its state in the top two, so it needs
 * no fence. The board starts as zeros.
 *
 * No device promises that an earlier tile is running. So a reader polls at most POLLS times, and then works
 * out that tile's own sum from the input and posts it for the others. */
#pragma once

#include "kernels/primitives/warp.h"

#define TILE (BLOCK_SIZE * ITEMS)

#if NOTICE_BITS == 64
typedef uint64_t notice_t;
#else
typedef uint32_t notice_t;
#endif

/* Not posted yet; the tile's own sum; the sum of the tile and all before it. */
enum { ABSENT, OWN, RUNNING };

INLINE notice_t notice_of(int state, notice_t sum)
{
    return (notice_t)state << (NOTICE_BITS - 2) | sum;
}

INLINE int state_of(notice_t notice)
{
    return (int)(notice >> (NOTICE_BITS - 2));
}

INLINE notice_t sum_of(notice_t notice)
{
    return notice << 2 >> 2;
}

#if !defined(__OPENCL_VERSION__)
#define board_replace(place, old, notice) atomicCAS(place, old, notice)
#elif NOTICE_BITS == 64
#define board_replace(place, old, notice) atom_cmpxchg(place, old, notice)
#else
#define board_replace(place, old, notice) atomic_cmpxchg(place, old, notice)
#endif

#if WARP > 1
#define board_read(place) (*(volatile GLOBAL notice_t *)(place))
#define board_post(place, notice) (*(volatile GLOBAL notice_t *)(place) = (notice))
#elif NOTICE_BITS == 64
#define board_read(place) atom_add(place, (notice_t)0)
#define board_post(place, notice) atom_xchg(place, notice)
#else
#define board_read(place) atomic_add(place, 0u)
#define board_post(place, notice) atomic_xchg(place, notice)
#endif

/* The block's tile. NVIDIA's cards start blocks in order; elsewhere a ticket puts them in order. */
INLINE int claim_tile(GLOBAL notice_t *tickets, IN_SHARED int *ticket)
{
#if WARP > 1
    int turn = (int)block_index();
#else
    if (thread_index() == 0)
        *ticket = (int)atomic_add_u32((GLOBAL uint32_t *)tickets, 1u);
    sync_block();
    int turn = *ticket;
#endif
    return BACKWARDS ? (int)block_count() - 1 - turn : turn;
}

/* Asks the cache for the tile that lies PREFETCH_KIB ahead, so that memory stays busy while blocks wait. */
INLINE void prefetch_ahead(const GLOBAL uint32_t *input, int tile, int64_t length)
{
    int64_t first = (int64_t)tile * TILE + PREFETCH_KIB * 256;
    if (PREFETCH_KIB == 0 || first + TILE > length)
        return;
    for (int i = thread_index() * 32; i < TILE; i += BLOCK_SIZE * 32)
        prefetch_line(input + first + i);
}
