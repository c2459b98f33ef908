#include "reference/xengine_projection.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/random.h"

enum { STRIP_CHANNELS = 16 }; /* neighbours in memory, taken together */

static uint64_t weight(uint64_t seed, int64_t antenna)
{
    return random_at(~seed, (uint64_t)antenna);
}

/* Adds one spectrum of `count` channels to sums[antenna][channel][re, im]. Arithmetic wraps. */
static void project_strip(const struct xengine_shape *shape, const uint8_t *input, const uint64_t *weights,
                          int64_t spectrum, int64_t first_channel, int64_t count, uint64_t *sums)
{
    uint64_t re[STRIP_CHANNELS] = {0}, im[STRIP_CHANNELS] = {0}; /* X^H r */
    for (int64_t antenna = 0; antenna < shape->antennas; antenna++)
        for (int64_t c = 0; c < count; c++) {
            struct xengine_sample x = xengine_sample_at(shape, input, spectrum, antenna, first_channel + c);
            re[c] += (uint64_t)x.re * weights[antenna];
            im[c] -= (uint64_t)x.im * weights[antenna];
        }
    for (int64_t antenna = 0; antenna < shape->antennas; antenna++, sums += 2 * STRIP_CHANNELS)
        for (int64_t c = 0; c < count; c++) {
            struct xengine_sample x = xengine_sample_at(shape, input, spectrum, antenna, first_channel + c);
            sums[2 * c] += (uint64_t)x.re * re[c] - (uint64_t)x.im * im[c];
            sums[2 * c + 1] += (uint64_t)x.re * im[c] + (uint64_t)x.im * re[c];
        }
}

static bool project_piece(struct xengine_shape shape, const uint8_t *input, uint64_t seed,
                          int64_t first_spectrum, int64_t spectra, int64_t first_channel,
                          uint64_t *projection)
{
    uint64_t *weights = calloc((size_t)shape.antennas * (1 + 2 * STRIP_CHANNELS), sizeof *weights);
    if (!weights)
        return false;
    uint64_t *sums = weights + shape.antennas;
    for (int64_t antenna = 0; antenna < shape.antennas; antenna++)
        weights[antenna] = weight(seed, antenna);
    int64_t count = min_i64(STRIP_CHANNELS, shape.channels - first_channel);
    for (int64_t spectrum = first_spectrum; spectrum < first_spectrum + spectra; spectrum++)
        project_strip(&shape, input, weights, spectrum, first_channel, count, sums);
#pragma omp critical(xengine_projection)
    for (int64_t antenna = 0; antenna < shape.antennas; antenna++)
        for (int64_t n = 0; n < 2 * count; n++)
            projection[2 * ((first_channel + n / 2) * shape.antennas + antenna) + n % 2] +=
                sums[2 * antenna * STRIP_CHANNELS + n];
    free(weights);
    return true;
}

bool xengine_project_input(const struct xengine_shape *shape, const uint8_t *input, uint64_t seed,
                           uint64_t *projection)
{
    enum { PIECE_SPECTRA = 512 };
    memset(projection, 0, (size_t)xengine_projection_values(shape) * sizeof *projection);
    bool ok = true;
#pragma omp parallel for collapse(2) reduction(&& : ok)
    for (int64_t start = 0; start < shape->spectra; start += PIECE_SPECTRA)
        for (int64_t channel = 0; channel < shape->channels; channel += STRIP_CHANNELS)
            ok = project_piece(*shape, input, seed, start, min_i64(PIECE_SPECTRA, shape->spectra - start),
                               channel, projection) &&
                 ok;
    return ok;
}

bool xengine_projection_agrees(const struct xengine_shape *shape, const int64_t *output, uint64_t seed,
                               const uint64_t *projection, int64_t channel, int64_t antenna)
{
    output += 2 * channel * xengine_baselines(shape);
    uint64_t re = 0, im = 0;
    for (int64_t other = 0; other < shape->antennas; other++) {
        int64_t i = min_i64(antenna, other), j = max_i64(antenna, other);
        const int64_t *visibility = output + 2 * (i * (2 * shape->antennas - i - 1) / 2 + j);
        uint64_t r = weight(seed, other);
        re += (uint64_t)visibility[0] * r;
        im += (uint64_t)visibility[1] * (other < antenna ? -r : r); /* the lower triangle is the conjugate */
    }
    projection += 2 * (channel * shape->antennas + antenna);
    return re == projection[0] && im == projection[1];
}
