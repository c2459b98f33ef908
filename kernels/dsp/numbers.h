/* Trigonometry, in the spelling that CUDA, OpenCL and the host's C share.
 * Angles are worked out in `real`, by series that are good to 2e-10: far past a float result, and several
 * times cheaper than the libraries' double functions. */
#pragma once

#include "kernels/complex.h"

#if !defined(__OPENCL_VERSION__) && !defined(__CUDACC__)
#define HAS_DOUBLE 1
#elif defined(__OPENCL_VERSION__) && HAS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if HAS_DOUBLE
typedef double real;
#else
typedef float real;
#endif

#define TURN ((real)6.283185307179586)

INLINE float modulus(cf a)
{
    return sqrtf(a.x * a.x + a.y * a.y);
}

/* As in GNU Radio, a logarithm is that of the least normal float at least, so that silence has a level. */
INLINE float floored(float value)
{
    return value < 0x1p-126f ? 0x1p-126f : value;
}

#if defined(__OPENCL_VERSION__) || defined(__CUDACC__)
#define decades_of(value) log10f(floored(value))
#else
/* log10f in a form that vectorises: the exponent, and a series for a mantissa between the roots of 1/2 and 2.
 */
INLINE float decades_of(float value)
{
    union {
        float number;
        uint32_t bits;
    } x = {floored(value)};
    int32_t exponent = (int32_t)(x.bits - 0x3F3504F3) >> 23;
    x.bits -= (uint32_t)exponent << 23;
    float ratio = (x.number - 1) / (x.number + 1), sum = 0;
    UNROLL
    for (int n = 9; n > 0; n -= 2)
        sum = (float)(2 / M_LN10 / n) + sum * (ratio * ratio);
    float result = (float)exponent * (float)(M_LN2 / M_LN10) + ratio * sum;
    return value < INFINITY ? result : value;
}
#endif

/* Good to 1e-12. On CUDA it has no branch, so that the work on a thread's samples can interleave. */
INLINE real quotient(real above, real below)
{
#ifdef __CUDACC__
    real inverse;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(below));
    real first = above * inverse;
    return fma(fma(-below, first, above), inverse, first);
#else
    return above / below;
#endif
}

/* atan2, but 0 at the origin whatever the signs of its zeros. */
INLINE float angle_of(real re, real im)
{
    /* atan(x) / x in powers of x^2, from the highest: interpolated at the Chebyshev points of 0 to 1. */
    const real series[12] = {-6.633950348866e-04, 4.732480672828e-03,  -1.582831119807e-02,
                             3.382619852391e-02,  -5.395665866513e-02, 7.228276849075e-02,
                             -8.974171299235e-02, 1.109192277957e-01,  -1.428381322475e-01,
                             1.999990109934e-01,  -3.333333129078e-01, 9.999999999293e-01};
    real across = fabs(re), up = fabs(im);
    int is_steep = up > across;
    real large = is_steep ? up : across;
    real ratio = quotient(is_steep ? across : up, large == 0 ? 1 : large), sum = series[0];
    UNROLL
    for (int n = 1; n < 12; n++)
        sum = sum * (ratio * ratio) + series[n];
    real angle = is_steep ? TURN / 4 - sum * ratio : sum * ratio;
    float size = (float)(re < 0 ? TURN / 2 - angle : angle);
    return im < 0 ? -size : size;
}

struct phasor {
    real re, im;
};

/* exp(2 pi i turns), for at most half a turn either way. */
INLINE struct phasor phasor_of(real turns)
{
    real quarters = rint(4 * turns), x = (turns - quarters / 4) * TURN, square = -x * x;
    real cosine = 1 / (real)479001600, sine = 1 / (real)39916800, factorial = 39916800;
    UNROLL
    for (int n = 10; n > 0; n -= 2) {
        factorial /= (real)(n + 1);
        cosine = cosine * square + 1 / factorial;
        factorial /= (real)n;
        sine = sine * square + 1 / factorial;
    }
    cosine = cosine * square + 1;
    sine *= x;
    int is_odd = fabs(quarters) == 1;
    real sign = is_odd ? quarters : 1 - fabs(quarters);
    struct phasor result = {sign * (is_odd ? -sine : cosine), sign * (is_odd ? cosine : sine)};
    return result;
}

INLINE cf polar(float length, real turns)
{
    struct phasor unit = phasor_of(turns);
    return pair(length * (float)unit.re, length * (float)unit.im);
}

INLINE cf sample_of(GLOBAL const float *signal, int is_complex, int64_t at)
{
    return is_complex ? ((GLOBAL const cf *)signal)[at] : pair(signal[at], 0);
}

/* Of a signal that is zero outside [0, end). */
INLINE cf sample_at(GLOBAL const float *signal, int is_complex, int64_t at, int64_t end)
{
    return (uint64_t)at < (uint64_t)end ? sample_of(signal, is_complex, at) : pair(0, 0);
}

INLINE void sample_put(GLOBAL float *signal, int is_complex, int64_t at, cf value)
{
    if (is_complex)
        ((GLOBAL cf *)signal)[at] = value;
    else
        signal[at] = value.x;
}

/* Stores a filter's result for input `at`, if decimation keeps it. The first one kept is that of `skip`. */
INLINE void sample_keep(GLOBAL float *signal, int is_complex, int at, int skip, int decimation, cf value)
{
    if (decimation == 1)
        sample_put(signal, is_complex, at, value);
    else if (at >= skip && (at - skip) % decimation == 0)
        sample_put(signal, is_complex, (at - skip) / decimation, value);
}
