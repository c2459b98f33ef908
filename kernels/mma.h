/* The int8 tensor-core instruction of sm_80 and later. CUDA only. */
#pragma once

#include "kernels/prelude.h"

/* sums[16][8] += a[16][32] b[8][32]', over a warp. With g = lane / 4 and t = lane % 4:
 *   a0, a2: row g, and a1, a3: row g + 8;  b0, b1: row g of b;
 *   a0, a1, b0 hold k = 4t..4t+3, and a2, a3, b1 hold k = 16+4t..16+4t+3;
 *   sums[0], sums[1]: row g, columns 2t and 2t + 1;  sums[2], sums[3]: the same of row g + 8. */
INLINE void mma_16x8x32(int32_t sums[4], uint32_t a0, uint32_t a1, uint32_t a2, uint32_t a3, uint32_t b0,
                        uint32_t b1)
{
    asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
        : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0), "r"(b1));
}

INLINE void mma_fragment(int32_t sums[4], const uint32_t a[4], uint32_t b0, uint32_t b1)
{
    mma_16x8x32(sums, a[0], a[1], a[2], a[3], b0, b1);
}
