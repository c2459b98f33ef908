/* The rate of int8 mma.sync: 8 independent products a warp and round. */
#include "kernels/mma.h"

KERNEL void multiply(uint32_t *sink, int32_t rounds)
{
    int32_t sums[8][4] = {};
    uint32_t a = thread_index();
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < 8; i++)
            mma_16x8x32(sums[i], a, a, a, a, a + i, a);
    uint32_t all = 0;
#pragma unroll
    for (int i = 0; i < 8; i++)
        all ^= sums[i][0] ^ sums[i][1] ^ sums[i][2] ^ sums[i][3];
    if (all == 1)
        *sink = all;
}
