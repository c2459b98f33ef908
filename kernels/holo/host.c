#include "kernels/holo/host.h"

#include <math.h>

#include "kernels/clones.h"

#define INLINE ALWAYS_INLINE
#include "kernels/holo/half_turn.h"

enum { STRIP_TARGETS = 32 };

union word {
    double value;
    uint64_t bits;
};

INLINE void add_term(double square, double amplitude, double phase, double *re, double *im)
{
    double distance = sqrt(square), half_turns = distance * (2 / HOLO_WAVELENGTH) + phase * (1 / HOLO_PI);
    union word rounded = {half_turns + ROUNDER}, modulus = {amplitude / distance};
    struct phasor unit = half_turn(half_turns - (rounded.value - ROUNDER));
    modulus.bits ^= rounded.bits << 63;
    *re += modulus.value * unit.re;
    *im += modulus.value * unit.im;
}

/* Every lane runs the same code, also past the last target, so a field does not depend on its place. */
FMA_CLONES static void sum_strip(const struct holo_input *input, int64_t first, struct phasor *field)
{
    double xs[STRIP_TARGETS], ys[STRIP_TARGETS], zs[STRIP_TARGETS], re[STRIP_TARGETS] = {0},
                                                                    im[STRIP_TARGETS] = {0};
    for (int k = 0; k < STRIP_TARGETS; k++) {
        struct position target = input->targets[min_i64(first + k, input->target_count - 1)];
        xs[k] = target.x, ys[k] = target.y, zs[k] = target.z;
    }
    for (int64_t n = 0; n < input->source_count; n++) {
        struct source source = input->sources[n];
#pragma omp simd
        for (int k = 0; k < STRIP_TARGETS; k++) {
            double x = xs[k] - source.at.x, y = ys[k] - source.at.y, z = zs[k] - source.at.z;
            add_term(x * x + y * y + z * z, source.amplitude, source.phase, &re[k], &im[k]);
        }
    }
    for (int k = 0; k < STRIP_TARGETS && first + k < input->target_count; k++)
        field[first + k] = (struct phasor){re[k], im[k]};
}

void holo_sum_on_host(const struct holo_input *input, struct phasor *field)
{
#pragma omp parallel for schedule(guided)
    for (int64_t first = 0; first < input->target_count; first += STRIP_TARGETS)
        sum_strip(input, first, field);
}
