/* Its test input repeats every few spectra, and its gains leave no value near a half, where it might be
 * rounded either way. So there is one right answer, bit for bit, and it costs little however long the input
 * is. */
#include "harness/workloads/instrument.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/random.h"
#include "harness/base/text.h"
#include "harness/workloads/fengine.h"
#include "harness/workloads/xengine.h"
#include "reference/dft.h"
#include "reference/xengine_samples.h"

enum { PERIOD = 31 };
static const double LARGEST_BYTES = 1e14;

static bool measure(const struct values *values, struct footprint *footprint, struct error *error)
{
    struct fengine_shape shape = fengine_shape_of(values);
    struct xengine_shape output = fengine_output_shape(&shape);
    int64_t integrations = xengine_integrations(values);
    double spectra = (double)shape.spectra * (double)integrations;
    if (shape.bits != 4 && shape.bits != 8)
        return FAIL(error, ERROR_INPUT, "bits is %d; give 4 or 8", shape.bits);
    if (spectra * 2 * (double)(shape.channels * shape.antennas) +
            (double)xengine_output_bytes(&output) * (double)integrations >
        LARGEST_BYTES)
        return FAIL(error, ERROR_INPUT, "%s is too large; use a smaller size", values_describe(values).text);
    int64_t frame_bytes = 2 * shape.channels * shape.antennas;
    *footprint =
        (struct footprint){.input_count = 2,
                           .output_count = 1,
                           .input_bytes = {(shape.spectra * integrations + shape.taps - 1) * frame_bytes,
                                           shape.antennas * shape.channels * (int64_t)sizeof(float)},
                           .output_bytes = {xengine_output_bytes(&output) * integrations},
                           .transfer_bytes = shape.spectra * frame_bytes,
                           .items = spectra};
    return true;
}

/* Noise, of which half is common to the inputs but reaches each a sample later. */
static int8_t voltage_at(uint64_t seed, int64_t antenna, int64_t sample, int64_t period_samples)
{
    uint64_t common = random_at(seed, (uint64_t)((sample + antenna * (period_samples - 1)) % period_samples));
    uint64_t own = random_at(random_at(~seed, (uint64_t)antenna), (uint64_t)(sample % period_samples));
    return (int8_t)((int)(common % 128 + own % 128) - 127);
}

/* One period's spectra of an input. */
struct period {
    double complex *bins; /* [spectrum][channel], and working space after them */
    double slack[PERIOD];
};

static bool transform_period(const struct problem *problem, int64_t antenna, struct period *period)
{
    struct fengine_shape shape = fengine_shape_of(&problem->shape);
    int64_t size = 2 * shape.channels, samples = (PERIOD + shape.taps - 1) * size;
    int8_t *voltages = malloc((size_t)samples);
    float *weights = malloc((size_t)(shape.taps * size) * sizeof *weights);
    double complex *roots = dft_roots(size, -1);
    period->bins = malloc((size_t)(PERIOD * shape.channels + 2 * size) * sizeof *period->bins);
    bool ok = voltages && weights && roots && period->bins;
    for (int64_t n = 0; ok && n < samples; n++)
        voltages[n] = voltage_at(problem->seed, antenna, n, PERIOD * size);
    if (ok)
        fengine_weights(&shape, weights);
    for (int64_t s = 0; ok && s < PERIOD; s++) {
        double complex *spectrum = period->bins + s * shape.channels;
        fengine_spectrum(&shape, &(struct fengine_input){.voltages = (uint8_t *)voltages, .weights = weights},
                         0, s, roots, spectrum);
        period->slack[s] = fengine_slack(&shape, spectrum);
    }
    free(voltages);
    free(weights);
    free(roots);
    return ok;
}

static bool is_clear_of_halves(const struct period *period, int64_t channels, int64_t channel, float gain)
{
    for (int64_t s = 0; s < PERIOD; s++) {
        double complex value = period->bins[s * channels + channel] * gain;
        double farthest = fmax(fabs(remainder(creal(value), 1)), fabs(remainder(cimag(value), 1)));
        if (farthest >= 0.5 - SLACK_COUNTS - gain * period->slack[s])
            return false;
    }
    return true;
}

/* Without memory it leaves gains of 0, and `expect` says so. */
static void generate(struct problem *problem)
{
    struct fengine_shape shape = fengine_shape_of(&problem->shape);
    int64_t samples = problem->footprint.input_bytes[INSTRUMENT_VOLTAGES] / shape.antennas,
            repeat = 2 * shape.channels * PERIOD;
    double spectrum_rms = 52 * sqrt((double)shape.channels);
#pragma omp parallel for
    for (int64_t antenna = 0; antenna < shape.antennas; antenna++) {
        int8_t *voltages = (int8_t *)problem->inputs[INSTRUMENT_VOLTAGES] + antenna * samples;
        float *gains = (float *)problem->inputs[INSTRUMENT_GAINS] + antenna * shape.channels;
        for (int64_t n = 0; n < min_i64(repeat, samples); n++)
            voltages[n] = voltage_at(problem->seed, antenna, n, repeat);
        for (int64_t n = repeat; n < samples; n += repeat)
            memcpy(voltages + n, voltages, (size_t)min_i64(repeat, samples - n));
        struct period period;
        bool ok = transform_period(problem, antenna, &period);
        for (int64_t channel = 0; channel < shape.channels; channel++) {
            gains[channel] = ok ? (float)((shape.bits == 4 ? 2.7 : 20) / spectrum_rms) : 0;
            while (ok && !is_clear_of_halves(&period, shape.channels, channel, gains[channel]))
                gains[channel] *= 0.999f;
        }
        free(period.bins);
    }
}

/* The expected answer is one period of rounded samples, as int8_t [channel][input][spectrum][re, im]. */
static bool expect(struct problem *problem, struct error *error)
{
    struct fengine_shape shape = fengine_shape_of(&problem->shape);
    const float *gains = problem->inputs[INSTRUMENT_GAINS];
    int8_t *samples = problem->expected = malloc((size_t)(shape.channels * shape.antennas * PERIOD * 2));
    bool ok = true;
#pragma omp parallel for reduction(&& : ok)
    for (int64_t antenna = 0; antenna < shape.antennas; antenna++) {
        struct period period;
        ok = transform_period(problem, antenna, &period) && samples && gains[antenna * shape.channels] > 0 &&
             ok;
        for (int64_t n = 0; ok && n < PERIOD * shape.channels; n++) {
            int64_t channel = n % shape.channels;
            double complex value = period.bins[n] * gains[antenna * shape.channels + channel];
            int8_t *sample =
                samples + 2 * ((channel * shape.antennas + antenna) * PERIOD + n / shape.channels);
            sample[0] = (int8_t)xengine_quantise(creal(value), shape.bits);
            sample[1] = (int8_t)xengine_quantise(cimag(value), shape.bits);
        }
        free(period.bins);
    }
    problem->verification = "full";
    return ok || FAIL_MEMORY(error);
}

static bool check(const struct problem *problem, void *const outputs[], struct error *error)
{
    struct fengine_shape shape = fengine_shape_of(&problem->shape);
    const int64_t *got = outputs[0];
    for (int64_t n = 0; n < xengine_integrations(&problem->shape) * shape.channels; n++) {
        int64_t integration = n / shape.channels, channel = n % shape.channels;
        const int8_t *samples = (const int8_t *)problem->expected + channel * shape.antennas * PERIOD * 2;
        for (int64_t i = 0; i < shape.antennas; i++)
            for (int64_t j = i; j < shape.antennas; j++, got += 2) {
                int64_t re = 0, im = 0;
                for (int64_t s = 0; s < PERIOD; s++) {
                    int64_t at = (integration * shape.spectra + s) % PERIOD,
                            times = (shape.spectra + PERIOD - 1 - s) / PERIOD;
                    const int8_t *a = samples + 2 * (i * PERIOD + at), *b = samples + 2 * (j * PERIOD + at);
                    re += times * (a[0] * b[0] + a[1] * b[1]);
                    im += times * (a[1] * b[0] - a[0] * b[1]);
                }
                if (got[0] != re || got[1] != im)
                    return FAIL(error, ERROR_WRONG,
                                "integration %" PRId64 ", channel %" PRId64 ", baseline (%" PRId64 ",%" PRId64
                                "): got [%" PRId64 ", %" PRId64 "], expected [%" PRId64 ", %" PRId64 "]",
                                integration, channel, i, j, got[0], got[1], re, im);
            }
    }
    return true;
}

static const struct dimension dimensions[] = {
    {"antennas", "inputs; a dual-polarisation dish is two", 3, 1, .maximum = 1 << 12},
    {"channels", "frequency channels", 64, 1, .maximum = 1 << 16},
    {"taps", "frames that the polyphase filter spans", 4, 1, .maximum = 32},
    {"spectra", "spectra in one integration", 45000, 1, .maximum = 1ll << 40},
    {"bits", "bits in each part of a channelised sample: 4 or 8", 4, 4, .maximum = 8},
    {"integrations", "back-to-back integrations, each with its own result", 1, 1, 100000, .is_implied = true},
    {0},
};

static const char *const awkward[] = {
    "{\"spectra\": 1}",
    "{\"spectra\": 331, \"integrations\": 5}",
    "{\"antennas\": 2, \"channels\": 12, \"taps\": 3, \"spectra\": 70, \"bits\": 8}",
    NULL,
};

const struct workload instrument_workload = {
    .name = "instrument",
    .summary = "a whole interferometer, from 8-bit voltages to visibilities: fengine and then xengine",
    .is_exact = true,
    .unit = "spectra",
    .dimensions = dimensions,
    .length = "spectra",
    .sweep_lengths = (const int64_t[]){5000, 15000, 45000, 0},
    .patterns = (const char *const[]){"noise", NULL},
    .awkward = awkward,
    .yardstick_name = "FPGA", /* the whole of the Infrared Spatial Interferometer's, on Mount Wilson */
    .yardstick_rate = 45.0e6,
    .measure = measure,
    .generate = generate,
    .expect = expect,
    .check = check,
};
