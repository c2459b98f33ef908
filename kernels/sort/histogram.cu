/* Finds where each digit starts in the output of all four passes, in one read of the keys. A scan is linear,
 * so each block scans its own counts and adds them to the total.
 * Layout:   uint32 keys[length] -> status_t starts[PASSES][RADIX], which begin as zeros.
 * Mapping:  blocks take 16-byte vectors in turn. Each counter has COPIES copies on neighbouring banks, which
 *           threads share out, so that a warp's additions seldom collide.
 * Requires: a block meets fewer than 2^32 keys. */
#include "kernels/sort/digits.h"

#define PASSES (32 / RADIX_BITS)
#define BINS (PASSES * RADIX)
#define LOADS 4

#if STATUS_BITS == 64
#define add_to_start(starts, bin, value) atomic_add_i64((GLOBAL int64_t *)(starts) + (bin), value)
#else
#define add_to_start(starts, bin, value) atomic_add_u32((starts) + (bin), value)
#endif

struct memory {
    uint32_t counters[BINS * COPIES];
    uint32_t counts[BINS];
    uint32_t group_sums[BINS / 16];
};

INLINE void count_key(IN_SHARED uint32_t *counters, uint32_t key)
{
    UNROLL
    for (int pass = 0; pass < PASSES; pass++)
        atomic_add_shared(&counters[(pass * RADIX + digit_of(key, pass * RADIX_BITS)) * COPIES], 1u);
}

INLINE void count_vector(IN_SHARED uint32_t *counters, uint4 keys)
{
    count_key(counters, keys.x);
    count_key(counters, keys.y);
    count_key(counters, keys.z);
    count_key(counters, keys.w);
}

KERNEL void BLOCK_LIMIT(HISTOGRAM_THREADS)
    find_starts(const GLOBAL uint32_t *RESTRICT keys, GLOBAL uint32_t *starts, int64_t length)
{
    SHARED_STRUCT(struct memory, memory);
    for (int i = thread_index(); i < BINS * COPIES; i += HISTOGRAM_THREADS)
        memory->counters[i] = 0;
    sync_block();

    IN_SHARED uint32_t *counters = memory->counters + thread_index() % COPIES;
    const GLOBAL uint4 *vectors = (const GLOBAL uint4 *)keys;
    int64_t stride = block_count() * HISTOGRAM_THREADS,
            own = block_index() * HISTOGRAM_THREADS + thread_index();
    int64_t at = own;
    for (; at + (LOADS - 1) * stride < length / 4; at += LOADS * stride) {
        uint4 loaded[LOADS];
        UNROLL
        for (int i = 0; i < LOADS; i++)
            loaded[i] = vectors[at + i * stride];
        UNROLL
        for (int i = 0; i < LOADS; i++)
            count_vector(counters, loaded[i]);
    }
    for (; at < length / 4; at += stride)
        count_vector(counters, vectors[at]);
    if (own < length % 4)
        count_key(counters, keys[length - 1 - own]);
    sync_block();

    for (int bin = thread_index(); bin < BINS; bin += HISTOGRAM_THREADS) {
        uint32_t count = 0, counter = bin / RADIX * RADIX + nth_digit(bin % RADIX, bin / RADIX * RADIX_BITS);
        for (int copy = 0; copy < COPIES; copy++)
            count += memory->counters[counter * COPIES + (copy + bin) % COPIES];
        memory->counts[bin] = count;
    }
    sync_block();
    for (int group = thread_index(); group < BINS / 16; group += HISTOGRAM_THREADS) {
        uint32_t sum = 0;
        for (int i = 0; i < 16; i++)
            sum += memory->counts[group * 16 + (i + group) % 16];
        memory->group_sums[group] = sum;
    }
    sync_block();
    for (int bin = thread_index(); bin < BINS; bin += HISTOGRAM_THREADS) {
        uint32_t start = 0;
        for (int group = bin / RADIX * RADIX / 16; group < bin / 16; group++)
            start += memory->group_sums[group];
        for (int earlier = bin / 16 * 16; earlier < bin; earlier++)
            start += memory->counts[earlier];
        add_to_start(starts, bin, start);
    }
}
