/* The float half of a mixed-precision term. The phase, in turns, is added to 1.5 * 2^29 in double, which
 * leaves the fraction of a turn in the mantissa's last 23 bits.
 * Requires: distances from 1e-15 to 170 m (2^28 wavelengths), and amplitudes of at most 1e15. */
#pragma once

#include "kernels/floats.h"
#include "kernels/holo/wave.h"

/* With half a turn more, which add_wave takes off to centre the angle on zero. */
INLINE double offset_turns(double phase)
{
    return phase * (0.5 / HOLO_PI) + 0.5 + 805306368.0;
}

#define EXPONENT_GAP ((1023u - 127u) << 20)

/* Moving the exponent of the high word converts a positive value, to 20 bits. A conversion proper would queue
 * for the same unit as sines do. */
INLINE float rough_to_float(double value)
{
    return float_of_bits((high_word(value) - EXPONENT_GAP) << 3);
}

/* One, plus the fraction that is in a word's last 23 bits. */
INLINE float one_and_fraction(uint32_t word)
{
#ifdef __CUDA_ARCH__
    asm("lop3.b32 %0, %0, 0x7FFFFF, 0x3F800000, 0xEA;" : "+r"(word)); /* the compiler would make it two */
    return float_of_bits(word);
#else
    return float_of_bits((word & 0x7FFFFF) | 0x3F800000);
#endif
}

INLINE void add_wave(double turns, float modulus, float *re, float *im)
{
    float angle = fma(one_and_fraction(low_word(turns)), (float)(2 * HOLO_PI), (float)(-3 * HOLO_PI));
    *re = fma(modulus, quick_cos(angle), *re);
    *im = fma(modulus, quick_sin(angle), *im);
}
