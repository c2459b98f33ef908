/* The rate of sm_75's int8 mma.sync, which has only the smallest shape: 8 independent products a warp and
 * round. */
#include "kernels/prelude.h"

KERNEL void multiply(uint32_t *sink, int32_t rounds)
{
    int32_t sums[8][2] = {};
    uint32_t a = thread_index();
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < 8; i++)
            asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0,%1}, {%2}, {%3}, {%0,%1};"
                : "+r"(sums[i][0]), "+r"(sums[i][1])
                : "r"(a), "r"(a + i));
    uint32_t all = 0;
#pragma unroll
    for (int i = 0; i < 8; i++)
        all ^= sums[i][0] ^ sums[i][1];
    if (all == 1)
        *sink = all;
}
