/* Float distances as the fixed-point numbers of screen.h: exponent, bucket, and FRACTION_BITS of fraction. */
#pragma once

#include "kernels/floats.h"
#include "kernels/sdh/counters.h"

#define OFFSET ((float)(1 << (23 - FRACTION_BITS)) + (float)MARGIN / (1 << FRACTION_BITS))
#define BUCKET_OF(fixed) (((fixed)&0x7FFFFF) >> FRACTION_BITS)
#define IS_DOUBTFUL(fixed) (((fixed) & ((1 << FRACTION_BITS) - 1)) < 2 * MARGIN)

/* Hopper works on the halves of a word without taking it apart, from CUDA 12 on. */
#define USES_HALVES (FRACTION_BITS == 16 && __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ >= 12)

INLINE float narrow_separation(float a, float b, float period)
{
    float gap = a - b;
    return PERIODIC ? fmin(fabs(gap), period - fabs(gap)) : gap;
}

/* The compiler is left nothing to fuse, so a pair gives the same bits each time. */
INLINE uint32_t fixed_distance(float4 a, float4 b, float4 period)
{
    float x = narrow_separation(a.x, b.x, period.x), y = narrow_separation(a.y, b.y, period.y),
          z = narrow_separation(a.z, b.z, period.z);
    float square = fma(x, x, fma(y, y, fma(z, z, 0x1p-100f))); /* never zero */
    return bits_of_float(fma(square, quick_rsqrt(square), OFFSET));
}

/* Keeps the smallest fraction of several, in a form that only least_is_doubtful reads. Start with all ones.
 */
INLINE uint32_t least_fraction(uint32_t least, uint32_t fixed)
{
#if USES_HALVES
    asm("min.u16x2 %0, %0, %1;" : "+r"(least) : "r"(fixed));
    return least;
#else
    return min(least, fixed << (32 - FRACTION_BITS));
#endif
}

INLINE bool least_is_doubtful(uint32_t least)
{
#if USES_HALVES
    return IS_DOUBTFUL(least);
#else
    return least < 2u * MARGIN << (32 - FRACTION_BITS);
#endif
}

/* As counters_add of one. On CUDA the exponent is not masked off, but allowed for in the lane's origin. */
INLINE void count_fixed(IN_SHARED uint32_t *counters, GLOBAL int64_t *counts, uint32_t fixed)
{
#if COPIES && defined(__CUDA_ARCH__)
    uint32_t stride = 4 * COPIES, exponent = bits_of_float(OFFSET) >> FRACTION_BITS, address;
    uint32_t origin =
        (uint32_t)__cvta_generic_to_shared(&counters[thread_index() & (COPIES - 1)]) - exponent * stride;
#if USES_HALVES
    asm("dp2a.lo.u32.u32 %0, %1, %2, %3;" : "=r"(address) : "r"(fixed), "r"(stride << 8), "r"(origin));
#else
    asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(address) : "r"(fixed >> FRACTION_BITS), "r"(stride), "r"(origin));
#endif
    asm volatile("red.shared.add.u32 [%0], 1;" : : "r"(address) : "memory");
#else
    counters_add(counters, counts, BUCKET_OF(fixed), 1);
#endif
}
