/* Each tile of a single-pass kernel publishes its sum for later tiles in a status (decoupled look-back:
 * Merrill and Garland, 2016). A status is one word of STATUS_BITS, with its state in the top two, so it needs
 * no fence. The statuses start as zeros.
 *
 * No device promises that an earlier tile is running. So a reader polls at most POLLS times, and then works
 * out that tile's own sum from the input and publishes it for the others. */
#pragma once

#include "kernels/primitives/warp.h"

#define TILE (BLOCK_SIZE * ITEMS)

#if STATUS_BITS == 64
typedef uint64_t status_t;
#else
typedef uint32_t status_t;
#endif

/* Not published yet; the tile's own sum; the sum of the tile and all before it. */
enum { ABSENT, OWN, RUNNING };

INLINE status_t status_of(int state, status_t sum)
{
    return (status_t)state << (STATUS_BITS - 2) | sum;
}

INLINE int state_of(status_t status)
{
    return (int)(status >> (STATUS_BITS - 2));
}

INLINE status_t sum_of(status_t status)
{
    return status << 2 >> 2;
}

#if !defined(__OPENCL_VERSION__)
#define status_replace(place, old, status) atomicCAS(place, old, status)
#elif STATUS_BITS == 64
#define status_replace(place, old, status) atom_cmpxchg(place, old, status)
#else
#define status_replace(place, old, status) atomic_cmpxchg(place, old, status)
#endif

#if WARP > 1
#define status_read(place) (*(volatile GLOBAL status_t *)(place))
#define status_publish(place, status) (*(volatile GLOBAL status_t *)(place) = (status))
#elif STATUS_BITS == 64
#define status_read(place) atom_add(place, (status_t)0)
#define status_publish(place, status) atom_xchg(place, status)
#else
#define status_read(place) atomic_add(place, 0u)
#define status_publish(place, status) atomic_xchg(place, status)
#endif

/* The block's tile. NVIDIA's cards start blocks in order; elsewhere a ticket puts them in order. */
INLINE int claim_tile(GLOBAL status_t *tickets, IN_SHARED int *ticket)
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
