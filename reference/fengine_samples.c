#include "reference/fengine_samples.h"

#include <math.h>
#include <string.h>

#include "harness/base/random.h"

enum pattern { NOISE, TONE, MINIMUM };
const char *const fengine_patterns[] = {"noise", "tone", "minimum", NULL};

enum { PERIOD_PARTS = 1 << 23 };

int64_t fengine_period(const struct fengine_shape *shape)
{
    int64_t segments = PERIOD_PARTS / (SEGMENT_SPECTRA * 2 * shape->channels * fengine_streams(shape));
    return SEGMENT_SPECTRA * max_i64(3, segments | 1);
}

/* From -1 up to 1. */
static double uniform(uint64_t key, int64_t index)
{
    return ldexp((double)(random_at(key, (uint64_t)index) >> 11), -52) - 1;
}

/* Of the full scale. */
static double value_at(const struct fengine_shape *shape, enum pattern pattern, uint64_t key, int64_t part)
{
    int64_t parts = fengine_sample_parts(shape), sample = part / parts / shape->interleave;
    if (pattern == TONE)
        return 0.9 * cos(0.7 * (double)sample - M_PI / 2 * (double)(part % parts)) +
               0.05 * uniform(key, part);
    return pattern == NOISE ? uniform(key, part) : -1;
}

static void put_part(const struct fengine_shape *shape, uint8_t *row, int64_t part, double value)
{
    int bits = shape->sample_bits;
    uint8_t *bytes = row + part * bits / 8;
    if (bits == FLOAT_BITS) {
        memcpy(bytes, &(float){(float)value}, sizeof(float));
        return;
    }
    int half = 1 << (bits - 1), shift = (int)(part * bits % 8);
    int code = (int)((value + 1) * half) ^ (shape->coding == CODING_SIGNED ? half : 0);
    bytes[0] |= (uint8_t)(code << (shape->is_high_first && bits < 8 ? 8 - bits - shift : shift));
    if (bits == 16)
        bytes[1] = (uint8_t)(code >> 8);
}

void fengine_simulate(const struct fengine_shape *shape, const char *pattern, uint64_t seed,
                      uint8_t *voltages)
{
    enum pattern kind = NOISE;
    for (int i = 0; fengine_patterns[i]; i++)
        if (strcmp(fengine_patterns[i], pattern) == 0)
            kind = (enum pattern)i;
    int64_t rows = fengine_rows(shape), row_bytes = fengine_row_bytes(shape);
    int64_t period_bytes = min_i64(row_bytes, fengine_period(shape) * fengine_frame_samples(shape) *
                                                  fengine_row_sample_bits(shape) / 8);
#pragma omp parallel for
    for (int64_t r = 0; r < rows; r++) {
        uint8_t *row = voltages + r * row_bytes;
        memset(row, 0, (size_t)period_bytes);
        for (int64_t part = 0; part < period_bytes * 8 / shape->sample_bits; part++)
            put_part(shape, row, part, value_at(shape, kind, random_at(seed, (uint64_t)r), part));
        for (int64_t at = period_bytes; at < row_bytes; at += period_bytes)
            memcpy(row + at, row, (size_t)min_i64(period_bytes, row_bytes - at));
    }
}

static struct steering random_steering(const struct fengine_shape *shape, int64_t stream, int64_t segment,
                                       uint64_t key)
{
    int64_t size = fengine_frame_samples(shape), parts = fengine_sample_parts(shape);
    int64_t sample =
        segment * SEGMENT_SPECTRA * size + random_below(&(struct random){key, 4}, shape->margin + 1);
    return (struct steering){stream / shape->interleave * fengine_row_parts(shape) +
                                 (sample * shape->interleave + stream % shape->interleave) * parts,
                             (float)(uniform(key, 0) / 2), (float)(uniform(key, 1) / 2),
                             (float)(uniform(key, 2) / (double)size),
                             (float)(uniform(key, 3) / 16 / (double)size)};
}

void fengine_simulate_tables(const struct fengine_shape *shape, uint64_t seed, float *gains, uint32_t *lost,
                             struct steering *steering)
{
    int64_t segments = fengine_segments(shape), period = fengine_period(shape) / SEGMENT_SPECTRA;
    double full_scale = shape->sample_bits == FLOAT_BITS ? 1 : ldexp(1, shape->sample_bits - 1);
    double spectrum_rms = full_scale * sqrt((double)shape->channels / 3);
    for (int64_t n = 0; n < fengine_streams(shape) * shape->channels; n++)
        gains[n] = (float)(fengine_limit(shape) / spectrum_rms * (0.3 + 0.1 * uniform(~seed, n)));
    for (int64_t n = 0; n < shape->antennas * segments; n++) {
        struct random random = {
            .key = random_at(seed + 1, (uint64_t)(n / segments * period + n % segments % period))};
        int64_t draw = random_below(&random, 2 * (int64_t)SEGMENT_SPECTRA);
        lost[n] = draw < SEGMENT_SPECTRA ? 1u << draw : 0;
    }
    for (int64_t n = 0; fengine_is_steered(shape) && n < fengine_streams(shape) * segments; n++)
        steering[n] =
            random_steering(shape, n / segments, n % segments,
                            random_at(seed + 2, (uint64_t)(n / segments * period + n % segments % period)));
}
