/* The digits of a key, RADIX_BITS at a time. */
#pragma once

#include "kernels/primitives/warp.h"

#define RADIX (1 << RADIX_BITS)
#define SIGN 0x80000000u

INLINE uint32_t digit_of(uint32_t key, int shift)
{
#if RADIX_BITS == 8 && !defined(__OPENCL_VERSION__)
    return permute_bytes(key, 0, 0x4440 | shift >> 3);
#else
    return key >> shift & (RADIX - 1);
#endif
}

/* The digit that comes nth in signed order, in which the sign bit counts inverted. */
INLINE uint32_t nth_digit(uint32_t n, int shift)
{
    return n ^ (SIGN >> shift & (RADIX - 1));
}
