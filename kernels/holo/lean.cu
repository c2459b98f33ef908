/* Double precision without the library: one refined reciprocal root gives d and 1/d, and the phase is
 * counted in half turns, so reducing it is a rounding.
 * Layout:  sources[], targets[] -> field[target].
 * Mapping: see registers.h. */
#include "kernels/holo/term.h"

#include "kernels/holo/half_turn.h"

typedef double real;

struct __attribute__((aligned(16))) staged {
    struct position at;
    double amplitude; /* over the scale of the root */
    double half_turns;
};

INLINE struct staged stage(struct source source)
{
    struct staged staged = {source.at, source.amplitude * (HOLO_WAVELENGTH / 2),
                            source.phase * (1 / HOLO_PI)};
    return staged;
}

INLINE void add_term(struct staged source, struct position target, real *re, real *im)
{
    struct root root = root_of(squared_distance(source.at, target), 2 / HOLO_WAVELENGTH);
    double half_turns = fma(root.rough, root.factor, source.half_turns), rounded = half_turns + ROUNDER;
    double modulus = source.amplitude * root.rough_reciprocal * root.factor;
    struct phasor unit = half_turn(half_turns - (rounded - ROUNDER));
    modulus = double_of_words(high_word(modulus) + (low_word(rounded) << 31), low_word(modulus));
    *re += modulus * unit.re;
    *im += modulus * unit.im;
}

#include "kernels/holo/registers.h"
