/* Passes time without touching the cache: one chain of products, each waiting for the last. */
#include "kernels/prelude.h"

KERNEL void delay(GLOBAL float *sink, int32_t rounds)
{
    float value = rounds;
#pragma unroll 16
    for (int round = 0; round < rounds; round++)
        value = fma(value, 0.75f, 1.0f);
    *sink = value;
}
