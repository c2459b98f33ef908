#include "reference/holo.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/random.h"

struct phasor holo_reference(const struct holo_input *input, int64_t target)
{
    struct position at = input->targets[target];
    long double re = 0, im = 0;
    for (int64_t n = 0; n < input->source_count; n++) {
        const struct source *source = &input->sources[n];
        long double x = (long double)at.x - source->at.x, y = (long double)at.y - source->at.y,
                    z = (long double)at.z - source->at.z;
        long double distance = sqrtl(x * x + y * y + z * z), turns = distance / HOLO_WAVELENGTH;
        double angle = source->phase + 2 * HOLO_PI * (double)(turns - rint((double)turns));
        double modulus = source->amplitude / (double)distance;
        re += modulus * cos(angle);
        im += modulus * sin(angle);
    }
    return (struct phasor){(double)re, (double)im};
}

struct holo_sample *holo_sample_create(const struct holo_input *input, int64_t most, uint64_t seed)
{
    int64_t count = min_i64(most, input->target_count);
    struct holo_sample *sample = malloc(sizeof *sample + (size_t)count * sizeof sample->probes[0]);
    if (!sample)
        return NULL;
    sample->count = count;
#pragma omp parallel for schedule(guided)
    for (int64_t k = 0; k < count; k++) {
        int64_t first = k * input->target_count / count, end = (k + 1) * input->target_count / count;
        int64_t target = k == 0 ? first
                         : k == count - 1
                             ? end - 1
                             : first + (int64_t)(random_at(seed, (uint64_t)k) % (uint64_t)(end - first));
        sample->probes[k] = (struct holo_probe){target, holo_reference(input, target)};
    }
    return sample;
}

double holo_sample_error(const struct holo_sample *sample, const struct phasor *field, int64_t *worst_probe)
{
    double peak = 0, worst = 0;
    *worst_probe = 0;
    for (int64_t k = 0; k < sample->count; k++) {
        struct phasor expected = sample->probes[k].field, got = field[sample->probes[k].target];
        double error = hypot(got.re - expected.re, got.im - expected.im);
        peak = fmax(peak, hypot(expected.re, expected.im));
        if (!(error <= worst)) {
            worst = isnan(error) ? INFINITY : error;
            *worst_probe = k;
        }
    }
    return worst == 0 ? 0 : worst / peak;
}
