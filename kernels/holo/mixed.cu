/* Mixed precision: distance and phase in double; the fraction of a turn, the modulus and a tile's sums in
 * float. The phase is added to 1.5 * 2^29, which leaves that fraction in the mantissa's last 23 bits.
 * Layout:   sources[], targets[] -> field[target].
 * Mapping:  see registers.h.
 * Requires: distances from 1e-15 to 170 m (2^28 wavelengths), and amplitudes of at most 1e15. */
#include "kernels/holo/term.h"

typedef float real;

struct __attribute__((aligned(16))) staged {
    struct position at;
    double turns;
    float amplitude;
};

INLINE struct staged stage(struct source source)
{
    /* Half a turn more, which add_term takes off to centre the angle on zero. */
    double turns = source.phase * (0.5 / HOLO_PI) + 0.5;
    struct staged staged = {source.at, turns + 805306368.0, (float)source.amplitude};
    return staged;
}

/* A rough root fills the high word only, so moving the exponent converts it. A conversion proper would queue
 * for the same unit as sines do. */
INLINE float rough_to_float(double value)
{
    return float_of_bits((high_word(value) - ((1023u - 127u) << 20)) << 3);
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

INLINE void add_term(struct staged source, struct position target, real *re, real *im)
{
    struct root root = root_of(squared_distance(source.at, target), 1 / HOLO_WAVELENGTH);
    double turns = fma(root.rough, root.factor, source.turns);
    float angle = fma(one_and_fraction(low_word(turns)), (float)(2 * HOLO_PI), (float)(-3 * HOLO_PI));
    float modulus = source.amplitude * rough_to_float(root.rough_reciprocal);
    *re += modulus * quick_cos(angle);
    *im += modulus * quick_sin(angle);
}

#include "kernels/holo/registers.h"
