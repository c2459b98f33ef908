/* A block's private histogram: 32-bit counters in shared memory, emptied into the 64-bit global ones.
 * Layout: counters[bucket][COPIES]. A lane keeps to one copy, so with 32 no two lanes share a bank.
 *         One spare bucket follows the last. With no copies, counts go straight to global memory. */
#pragma once

#include "kernels/prelude.h"

#define COUNTER_COUNT (COPIES ? (BUCKETS + 1) * COPIES : 1)

INLINE void counters_clear(IN_SHARED uint32_t *counters)
{
    for (int at = thread_index(); at < COUNTER_COUNT; at += BLOCK_SIZE)
        counters[at] = 0;
}

INLINE void counters_add(IN_SHARED uint32_t *counters, GLOBAL int64_t *counts, uint32_t bucket, int amount)
{
#if COPIES
    atomic_add_shared(&counters[bucket * COPIES + (thread_index() & (COPIES - 1))], (uint32_t)amount);
#else
    if (bucket < BUCKETS)
        atomic_add_i64(&counts[bucket], amount);
#endif
}

/* The block must synchronise before and after. */
INLINE void counters_flush(IN_SHARED uint32_t *counters, GLOBAL int64_t *counts)
{
#if COPIES
    for (int bucket = thread_index(); bucket < BUCKETS; bucket += BLOCK_SIZE) {
        int64_t sum = 0;
        for (int copy = 0; copy < COPIES; copy++) {
            int at = bucket * COPIES + ((copy + bucket) & (COPIES - 1));
            sum += counters[at];
            counters[at] = 0;
        }
        if (sum)
            atomic_add_i64(&counts[bucket], sum);
    }
#endif
}

/* True after as many tiles as cannot overflow a counter. */
INLINE bool counters_are_due(int64_t tiles_done, int64_t tile_pairs)
{
    return tiles_done % (((int64_t)1 << 31) / tile_pairs) == 0;
}
