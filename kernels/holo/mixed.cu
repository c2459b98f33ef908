/* Mixed precision: distance and phase in double; the fraction of a turn, the modulus and a tile's sums in
 * float. Layout:   sources[], targets[] -> field[target]. Mapping:  see registers.h. Requires: see
 * fraction.h. */
#include "kernels/holo/fraction.h"
#include "kernels/holo/term.h"

typedef float real;

struct __attribute__((aligned(16))) staged {
    struct position at;
    double turns;
    float amplitude;
};

INLINE struct staged stage(struct source source)
{
    struct staged staged = {source.at, offset_turns(source.phase), (float)source.amplitude};
    return staged;
}

INLINE void add_term(struct staged source, struct position target, real *re, real *im)
{
    struct root root = root_of(squared_distance(source.at, target), 1 / HOLO_WAVELENGTH);
    add_wave(fma(root.rough, root.factor, source.turns),
             source.amplitude * rough_to_float(root.rough_reciprocal), re, im);
}

#include "kernels/holo/registers.h"
