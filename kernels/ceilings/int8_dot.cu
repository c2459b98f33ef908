/* The rate of four-byte dot products: 8 independent chains a thread, one link a round. */
#include "kernels/prelude.h"

KERNEL void multiply(GLOBAL uint32_t *sink, int32_t rounds)
{
    int32_t sums[8];
#pragma unroll
    for (int i = 0; i < 8; i++)
        sums[i] = thread_index() + i;
#pragma unroll 8
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < 8; i++)
            sums[i] = dot4(sums[i], rounds * 0x01030507u, sums[i]);
    uint32_t all = 0;
#pragma unroll
    for (int i = 0; i < 8; i++)
        all ^= sums[i];
    if (all == 1)
        *sink = all;
}
