/* Complex floats, in the spelling that CUDA, OpenCL and the host's C share. */
#pragma once

#if defined(__OPENCL_VERSION__) || defined(__CUDACC__)
#include "kernels/prelude.h"
#define UNROLL _Pragma("unroll")
typedef float2 cf;
#else
#include <math.h>
#include <stdint.h>
#define INLINE static inline __attribute__((always_inline))
#define GLOBAL
#define UNROLL _Pragma("GCC unroll 16")
typedef struct {
    float x, y;
} cf;
#endif

#ifdef __OPENCL_VERSION__
#define sqrtf sqrt
#define log10f log10
#define fabsf fabs
#define fmaf fma
#endif

INLINE cf pair(float re, float im)
{
    cf result;
    result.x = re;
    result.y = im;
    return result;
}

INLINE cf conjugated(cf a)
{
    return pair(a.x, -a.y);
}

INLINE cf product(cf a, cf b)
{
    return pair(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
