/* What the tensor-core kernels share. CUDA only.
 *
 * With R and I the real and imaginary parts, Re V = R R' + I I' and Im V = I R' - R I'. Tensor cores only
 * add, and -128 has no negative, so they use the complement ~R = -R - 1 instead: Im V = I R' + ~R I' +
 * sum(I'), where the last term is each column's sum over time. A pair then needs two accumulators, not four.
 */
#pragma once

#include "kernels/bits.h"
#include "kernels/xengine/words.h"

#define PART_SHIFT (PRODUCT_SHIFT / 2)
#define ONES 0x01010101u
#define complement(parts) ((parts) ^ (BITS == 4 ? 0xF0F0F0F0u : 0xFFFFFFFFu))

/* The visibility from the two accumulators and the column's sum of imaginary parts. */
INLINE int2 finish_pair(int32_t re, int32_t im, int32_t column_sum)
{
    return make_int2(re >> PRODUCT_SHIFT, (im >> PRODUCT_SHIFT) + (column_sum >> PART_SHIFT));
}

/* R + I and I - R as signed bytes. The parts are first made positive, so that no carry leaves its byte. */
INLINE void fold(uint32_t packed, uint32_t *sum, uint32_t *difference)
{
    uint32_t re = mask_and_flip(packed >> 4, 15 * ONES, 8 * ONES); /* R + 8 */
    uint32_t im = mask_and_flip(packed, 15 * ONES, 120 * ONES);    /* I + 120 */
    *sum = (im + re) ^ 128 * ONES;
    *difference = (im + 16 * ONES - re) ^ 128 * ONES;
}

/* The total of a value over the 4 lanes that hold one row of a fragment. */
INLINE int32_t sum_over_row(int32_t value)
{
    value += __shfl_xor_sync(~0u, value, 1);
    return value + __shfl_xor_sync(~0u, value, 2);
}

/* Slice `slice` of `slices` nearly equal ones: its first step, and how many it has. */
INLINE int find_slice(int64_t steps, int slice, int slices, int64_t *first)
{
    *first = steps * slice / slices;
    return (int)(steps * (slice + 1) / slices - *first);
}
