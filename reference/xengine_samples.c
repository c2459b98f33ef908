#include "reference/xengine_samples.h"

#include <math.h>
#include <string.h>

#include "harness/base/random.h"
#include "reference/xengine_relayout.h"

enum pattern { NOISE, CONSTANT, IMPULSE, TONE, CORRELATED, FULL_RANGE, MINIMUM };
const char *const xengine_patterns[] = {"noise",      "constant",   "impulse", "tone",
                                        "correlated", "full-range", "minimum", NULL};

enum { TONE_CHANNEL = 7, TABLE_SIZE = 1 << 16 };
enum { TILE_SPECTRA = 32, TILE_ANTENNAS = 16, TILE_CHANNELS = 64 };

int xengine_quantise(double value, int bits)
{
    double limit = (1 << (bits - 1)) - 1;
    return (int)nearbyint(fmax(-limit, fmin(limit, value)));
}

/* The quantised values of a Gaussian's evenly spaced quantiles, so that a random element is a noise sample.
 */
static void tabulate_noise(int bits, int8_t table[TABLE_SIZE])
{
    double sigma = bits == 4 ? 2.5 : 32, step = 1.0 / 16, below = 0;
    double edge = -6 * sigma;
    for (int i = 0; i < TABLE_SIZE; i++) {
        while (below < (i + 0.5) / TABLE_SIZE) {
            edge += step;
            below = erfc(-edge / sigma / sqrt(2)) / 2;
        }
        table[i] = (int8_t)xengine_quantise(edge - step / 2, bits);
    }
}

static void put(uint8_t *row, int bits, int64_t channel, int re, int im)
{
    if (bits == 4) {
        row[channel] = (uint8_t)((re & 15) << 4 | (im & 15));
    } else {
        row[2 * channel] = (uint8_t)re;
        row[2 * channel + 1] = (uint8_t)im;
    }
}

static void fill_random(uint8_t *row, int64_t first_channel, int64_t channels, int bits, const int8_t *noise,
                        uint64_t key)
{
    uint64_t draw = 0;
    for (int64_t channel = 0; channel < channels; channel++, draw >>= 32) {
        if (channel % 2 == 0)
            draw = random_at(key, (uint64_t)(first_channel + channel));
        int re = (int)(draw & 0xFFFF), im = (int)(draw >> 16 & 0xFFFF);
        put(row, bits, channel, noise ? noise[re] : re, noise ? noise[im] : im);
    }
}

static void fill_constant(uint8_t *row, int64_t channels, int bits, int re, int im)
{
    for (int64_t channel = 0; channel < channels; channel++)
        put(row, bits, channel, re, im);
}

static void fill_row(const struct xengine_shape *shape, enum pattern pattern, const int8_t *noise,
                     uint64_t key, int64_t spectrum, int64_t antenna, int64_t first_channel, uint8_t *row)
{
    int bits = shape->bits, lowest = -(1 << (bits - 1));
    int64_t source = pattern == CORRELATED && antenna == 1 ? 0 : antenna;
    int64_t channels = min_i64(TILE_CHANNELS, shape->channels - first_channel);
    switch (pattern) {
    case CONSTANT:
        fill_constant(row, channels, bits, 1, 0);
        break;
    case IMPULSE:
        fill_constant(row, channels, bits, spectrum == 0 ? 3 : 0, spectrum == 0 ? 4 : 0);
        break;
    case TONE:
        fill_constant(row, channels, bits, 0, 0);
        if (first_channel == 0)
            put(row, bits, min_i64(TONE_CHANNEL, shape->channels - 1), 3, 4);
        break;
    case MINIMUM:
        fill_constant(row, channels, bits, lowest, lowest);
        break;
    default:
        fill_random(row, first_channel, channels, bits, pattern == FULL_RANGE ? NULL : noise,
                    random_at(key, (uint64_t)(spectrum * shape->antennas + source)));
    }
}

void xengine_simulate(const struct xengine_shape *shape, const char *pattern, uint64_t seed,
                      int64_t first_spectrum, uint8_t *samples)
{
    enum pattern kind = NOISE;
    for (int i = 0; xengine_patterns[i]; i++)
        if (strcmp(xengine_patterns[i], pattern) == 0)
            kind = (enum pattern)i;
    int8_t noise[TABLE_SIZE];
    tabulate_noise(shape->bits, noise);
    uint64_t key = random_at(seed, 0);
#pragma omp parallel for collapse(3)
    for (int64_t spectrum = 0; spectrum < shape->spectra; spectrum += TILE_SPECTRA)
        for (int64_t channel = 0; channel < shape->channels; channel += TILE_CHANNELS)
            for (int64_t antenna = 0; antenna < shape->antennas; antenna += TILE_ANTENNAS) {
                uint8_t rows[TILE_SPECTRA * TILE_ANTENNAS * TILE_CHANNELS * 2];
                struct xengine_shape tile = {.antennas = min_i64(TILE_ANTENNAS, shape->antennas - antenna),
                                             .channels = min_i64(TILE_CHANNELS, shape->channels - channel),
                                             .spectra = min_i64(TILE_SPECTRA, shape->spectra - spectrum),
                                             .bits = shape->bits};
                for (int64_t t = 0; t < tile.spectra; t++)
                    for (int64_t a = 0; a < tile.antennas; a++)
                        fill_row(shape, kind, noise, key, first_spectrum + spectrum + t, antenna + a, channel,
                                 rows + xengine_sample_index(&tile, t, a, 0) * shape->bits / 4);
                xengine_copy_block(&tile, rows, xengine_strides(&tile),
                                   samples + xengine_sample_index(shape, spectrum, antenna, channel) *
                                                 shape->bits / 4,
                                   xengine_strides(shape));
            }
}
