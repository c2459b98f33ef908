/* CUDA and OpenCL spellings for floating-point kernels, beside those of the prelude. */
#pragma once

#include "kernels/prelude.h"

#ifdef __OPENCL_VERSION__

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define BLOCK_LIMITS(threads, blocks) BLOCK_LIMIT(threads)

#define bits_of_float(value) as_uint(value)
#define float_of_bits(bits) as_float(bits)
#define low_word(value) ((uint32_t)as_ulong(value))
#define high_word(value) ((uint32_t)(as_ulong(value) >> 32))
#define double_of_words(high, low) as_double(upsample((uint32_t)(high), (uint32_t)(low)))
#define lowest_bit(word) (31 - (int)clz((word) & -(word)))
#define atomic_max_shared(address, value) atomic_max(address, value)
#define sin_and_cos(angle, sine, cosine) (*(sine) = sincos(angle, cosine))

/* Each product and sum is rounded, as in plain C. */
INLINE double unfused_squares(double x, double y, double z)
{
#pragma OPENCL FP_CONTRACT OFF
    return x * x + y * y + z * z;
}

#else

/* The compiler may use as many registers as leave room for so many blocks on a multiprocessor. */
#define BLOCK_LIMITS(threads, blocks) __launch_bounds__(threads, blocks)

#define bits_of_float(value) __float_as_uint(value)
#define float_of_bits(bits) __uint_as_float(bits)
#define low_word(value) ((uint32_t)__double2loint(value))
#define high_word(value) ((uint32_t)__double2hiint(value))
#define double_of_words(high, low) __hiloint2double((int)(high), (int)(low))
#define lowest_bit(word) (__ffs(word) - 1)
#define atomic_max_shared(address, value) atomicMax(address, value)
#define sin_and_cos(angle, sine, cosine) sincos(angle, sine, cosine)

INLINE double unfused_squares(double x, double y, double z)
{
    return __dadd_rn(__dadd_rn(__dmul_rn(x, x), __dmul_rn(y, y)), __dmul_rn(z, z));
}

#endif

/* quick_rsqrt is within 2 units in the last place. quick_sin and quick_cos are within 2^-20 from -pi to pi.
 * rough_rsqrt is good to 19 bits, and its low word is zero. */
#if defined(__CUDA_ARCH__) || defined(__NV_CL_C_VERSION)

#define UNROLL_BY_4 _Pragma("unroll 4")

INLINE float quick_rsqrt(float value)
{
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
}

INLINE float quick_sin(float angle)
{
    asm("sin.approx.ftz.f32 %0, %0;" : "+f"(angle));
    return angle;
}

INLINE float quick_cos(float angle)
{
    asm("cos.approx.ftz.f32 %0, %0;" : "+f"(angle));
    return angle;
}

INLINE double rough_rsqrt(double value)
{
    asm("rsqrt.approx.ftz.f64 %0, %0;" : "+d"(value));
    return value;
}

#else

#define UNROLL_BY_4 /* PoCL warns when it cannot */
#define quick_rsqrt(value) rsqrt(value)
#define quick_sin(angle) sin(angle)
#define quick_cos(angle) cos(angle)
#define rough_rsqrt(value) double_of_words(high_word(rsqrt(value)), 0)

#endif
