/* The rate of fused multiply-adds of BITS bits: CHAINS independent chains a thread, one link a round. */
#include "kernels/prelude.h"

#if BITS == 32
typedef float real;
#else
#ifdef __OPENCL_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef double real;
#endif

KERNEL void BLOCK_LIMIT(BLOCK_SIZE) multiply(GLOBAL real *sink, int32_t rounds)
{
    const real factor = (real)1 / rounds;
    real values[CHAINS], sum = 0;
#pragma unroll
    for (int i = 0; i < CHAINS; i++)
        values[i] = thread_index() + i;
#pragma unroll 64
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < CHAINS; i++)
            values[i] = fma(values[i], factor, (real)1);
#pragma unroll
    for (int i = 0; i < CHAINS; i++)
        sum += values[i];
    if (sum == 0) /* keeps the work without costing a store */
        *sink = sum;
}
