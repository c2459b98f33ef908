#include "reference/xengine_projection.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/random.h"
#include "reference/xengine_relayout.h"

/* A block is copied to [spectrum][channel][antenna], so that the sums are quick in every layout. */
enum { STRIP_CHANNELS = 16, BLOCK_SPECTRA = 64, PIECE_SPECTRA = 512 };

static uint64_t weight(uint64_t seed, int64_t antenna)
{
    return random_at(~seed, (uint64_t)antenna);
}

/* Adds one spectrum of one channel to sums[antenna][re, im]. Arithmetic wraps. */
static inline void project_spectrum(const uint8_t *samples, int bits, int64_t antennas,
                                    const uint64_t *weights, uint64_t *sums)
{
    uint64_t re = 0, im = 0; /* X^H r */
    for (int64_t antenna = 0; antenna < antennas; antenna++) {
        struct xengine_sample x = xengine_unpack(samples, bits, antenna);
        re += (uint64_t)x.re * weights[antenna];
        im -= (uint64_t)x.im * weights[antenna];
    }
    for (int64_t antenna = 0; antenna < antennas; antenna++) {
        struct xengine_sample x = xengine_unpack(samples, bits, antenna);
        sums[2 * antenna] += (uint64_t)x.re * re - (uint64_t)x.im * im;
        sums[2 * antenna + 1] += (uint64_t)x.re * im + (uint64_t)x.im * re;
    }
}

static void project_block(const struct xengine_shape *block, const uint8_t *samples, const uint64_t *weights,
                          uint64_t *sums)
{
    for (int64_t channel = 0; channel < block->channels; channel++, sums += 2 * block->antennas)
        for (int64_t spectrum = 0; spectrum < block->spectra; spectrum++) {
            int64_t index = xengine_sample_index(block, spectrum, 0, channel);
            if (block->bits == 4)
                project_spectrum(samples + index, 4, block->antennas, weights, sums);
            else
                project_spectrum(samples + 2 * index, 8, block->antennas, weights, sums);
        }
}

static bool project_piece(const struct xengine_shape *shape, const uint8_t *input, uint64_t seed,
                          int64_t first_spectrum, int64_t first_channel, uint64_t *projection)
{
    struct xengine_shape block = {.antennas = shape->antennas,
                                  .channels = min_i64(STRIP_CHANNELS, shape->channels - first_channel),
                                  .bits = shape->bits,
                                  .layout = LAYOUT_TIME_CHANNEL_INPUT};
    int64_t values = xengine_projection_values(&block),
            end = min_i64(first_spectrum + PIECE_SPECTRA, shape->spectra);
    uint64_t *weights =
        calloc((size_t)(shape->antennas + values + BLOCK_SPECTRA / 8 * xengine_spectrum_bytes(&block)),
               sizeof *weights);
    if (!weights)
        return false;
    uint64_t *sums = weights + shape->antennas;
    uint8_t *samples = (uint8_t *)(sums + values);
    for (int64_t antenna = 0; antenna < shape->antennas; antenna++)
        weights[antenna] = weight(seed, antenna);
    for (int64_t spectrum = first_spectrum; spectrum < end; spectrum += BLOCK_SPECTRA) {
        block.spectra = min_i64(BLOCK_SPECTRA, end - spectrum);
        xengine_copy_block(&block,
                           input + xengine_sample_index(shape, spectrum, 0, first_channel) * shape->bits / 4,
                           xengine_strides(shape), samples, xengine_strides(&block));
        project_block(&block, samples, weights, sums);
    }
#pragma omp critical(xengine_projection)
    for (int64_t n = 0; n < values; n++)
        projection[2 * first_channel * shape->antennas + n] += sums[n];
    free(weights);
    return true;
}

bool xengine_project_input(const struct xengine_shape *shape, const uint8_t *input, uint64_t seed,
                           uint64_t *projection)
{
    memset(projection, 0, (size_t)xengine_projection_values(shape) * sizeof *projection);
    bool ok = true;
#pragma omp parallel for collapse(2) reduction(&& : ok)
    for (int64_t start = 0; start < shape->spectra; start += PIECE_SPECTRA)
        for (int64_t channel = 0; channel < shape->channels; channel += STRIP_CHANNELS)
            ok = project_piece(shape, input, seed, start, channel, projection) && ok;
    return ok;
}

bool xengine_projection_agrees(const struct xengine_shape *shape, const void *output, uint64_t seed,
                               const uint64_t *projection, int64_t channel, int64_t antenna)
{
    uint64_t re = 0, im = 0;
    for (int64_t other = 0; other < shape->antennas; other++) {
        int64_t visibility[2];
        xengine_read_visibility(shape, output, channel, antenna, other, visibility);
        uint64_t r = weight(seed, other);
        re += (uint64_t)visibility[0] * r;
        im += (uint64_t)visibility[1] * r;
    }
    projection += 2 * (channel * shape->antennas + antenna);
    return re == projection[0] && im == projection[1];
}
