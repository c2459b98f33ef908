#include "harness/workloads/fengine.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "harness/base/text.h"
#include "reference/dft.h"
#include "reference/fengine_samples.h"

static const double LARGEST_BYTES = 1e14;

struct fengine_shape fengine_shape_of(const struct values *shape)
{
    return (struct fengine_shape){.antennas = values_get(shape, "antennas"),
                                  .bands = values_get_or(shape, "bands", 1),
                                  .channels = values_get(shape, "channels"),
                                  .taps = values_get(shape, "taps"),
                                  .spectra = values_get(shape, "spectra"),
                                  .bits = (int)values_get(shape, "bits"),
                                  .sample_bits = (int)values_get_or(shape, "sample_bits", 8),
                                  .is_complex = values_get_or(shape, "complex", 0),
                                  .is_high_first = values_get_or(shape, "high_first", 0),
                                  .coding = (enum coding)values_get_or(shape, "coding", 0),
                                  .interleave = values_get_or(shape, "interleave", 1),
                                  .margin = values_get_or(shape, "margin", 0),
                                  .layout = (enum xengine_layout)values_get_or(shape, "layout", 0)};
}

struct values fengine_shape_values(const struct fengine_shape *shape)
{
    return (struct values){13,
                           {{"antennas", .number = shape->antennas},
                            {"bands", .number = shape->bands},
                            {"channels", .number = shape->channels},
                            {"taps", .number = shape->taps},
                            {"spectra", .number = shape->spectra},
                            {"bits", .number = shape->bits},
                            {"sample_bits", .number = shape->sample_bits},
                            {"complex", .number = shape->is_complex},
                            {"high_first", .number = shape->is_high_first},
                            {"coding", .number = shape->coding},
                            {"interleave", .number = shape->interleave},
                            {"margin", .number = shape->margin},
                            {"layout", .number = shape->layout}}};
}

struct fengine_input fengine_input_of(void *const inputs[])
{
    return (struct fengine_input){inputs[FENGINE_VOLTAGES], inputs[FENGINE_WEIGHTS], inputs[FENGINE_GAINS],
                                  inputs[FENGINE_LOST], inputs[FENGINE_STEERING]};
}

static bool measure(const struct values *values, struct footprint *footprint, struct error *error)
{
    struct fengine_shape shape = fengine_shape_of(values);
    struct xengine_shape output = fengine_output_shape(&shape);
    if (shape.bits != 4 && shape.bits != 8)
        return FAIL(error, ERROR_INPUT, "bits is %d; give 4 or 8", shape.bits);
    if (shape.sample_bits & (shape.sample_bits - 1))
        return FAIL(error, ERROR_INPUT, "sample_bits is %d; give 1, 2, 4, 8, 16, or 32 for floats",
                    shape.sample_bits);
    if (shape.sample_bits == 1 && shape.coding == CODING_SIGNED)
        return FAIL(error, ERROR_INPUT, "1-bit samples have no two's complement; give the coding centred");
    if (xengine_interleaves_pols(&output) && shape.antennas % 2)
        return FAIL(error, ERROR_INPUT, "a layout with pol needs an even number of inputs, not %" PRId64,
                    shape.antennas);
    double frames = (double)(shape.spectra + SEGMENT_SPECTRA + shape.taps);
    double total_bytes = (frames * 2 * (double)shape.channels + (double)shape.margin) *
                         (double)(fengine_streams(&shape) + shape.interleave) * sizeof(float);
    /* An input's count of clipped values has 32 bits. */
    if (total_bytes > LARGEST_BYTES || (double)output.channels * (double)shape.spectra > UINT32_MAX ||
        (double)output.channels * (double)shape.antennas > 1 << 29)
        return FAIL(error, ERROR_INPUT, "%s is too large; use a smaller size", values_describe(values).text);
    int64_t streams = fengine_streams(&shape), segments = fengine_segments(&shape),
            size = fengine_frame_samples(&shape);
    *footprint =
        (struct footprint){.input_count = fengine_is_steered(&shape) ? FENGINE_INPUTS : FENGINE_STEERING,
                           .output_count = FENGINE_OUTPUTS,
                           .input_bytes = {fengine_rows(&shape) * fengine_row_bytes(&shape),
                                           shape.taps * size * (int64_t)sizeof(float),
                                           streams * shape.channels * (int64_t)sizeof(float),
                                           shape.antennas * segments * (int64_t)sizeof(uint32_t),
                                           streams * segments * (int64_t)sizeof(struct steering)},
                           .output_bytes = {xengine_spectrum_bytes(&output) * shape.spectra,
                                            shape.antennas * (int64_t)sizeof(uint32_t)},
                           .is_duplex = true,
                           .items = (double)streams * (double)shape.spectra * (double)size};
    return true;
}

static void generate(struct problem *problem)
{
    struct fengine_shape shape = fengine_shape_of(&problem->shape);
    void **inputs = problem->inputs;
    fengine_simulate(&shape, problem->pattern, problem->seed, inputs[FENGINE_VOLTAGES]);
    fengine_weights(&shape, inputs[FENGINE_WEIGHTS]);
    fengine_simulate_tables(&shape, problem->seed, inputs[FENGINE_GAINS], inputs[FENGINE_LOST],
                            inputs[FENGINE_STEERING]);
}

/* What a complex value may be rounded to, and whether it must or may count as clipped. */
struct allowed {
    int8_t low[2], high[2];
    bool must_clip, may_clip;
};

static struct allowed allow(double complex value, double slack, int limit)
{
    struct allowed allowed = {0};
    for (int part = 0; part < 2; part++) {
        double exact = part ? cimag(value) : creal(value);
        allowed.low[part] = (int8_t)fmax(-limit, fmin(limit, ceil(exact - 0.5 - slack)));
        allowed.high[part] = (int8_t)fmax(-limit, fmin(limit, floor(exact + 0.5 + slack)));
        allowed.must_clip |= fabs(exact) > limit + 0.5 + slack;
        allowed.may_clip |= fabs(exact) >= limit + 0.5 - slack;
    }
    return allowed;
}

static void allow_spectrum(const struct fengine_shape *shape, const double complex *spectrum,
                           const float *gains, struct allowed *allowed)
{
    double slack = fengine_slack(shape, spectrum);
    for (int64_t channel = 0; channel < shape->channels; channel++)
        allowed[channel] = allow(spectrum[channel] * gains[channel], SLACK_COUNTS + slack * gains[channel],
                                 fengine_limit(shape));
}

/* The expected answer is struct allowed [stream][spectrum][channel], for one period of the input. */
static bool expect(struct problem *problem, struct error *error)
{
    struct fengine_shape shape = fengine_shape_of(&problem->shape);
    struct fengine_input input = fengine_input_of(problem->inputs);
    int64_t period = min_i64(shape.spectra, fengine_period(&shape)), count = fengine_streams(&shape) * period;
    int64_t size = fengine_frame_samples(&shape);
    struct allowed *allowed = problem->expected = calloc((size_t)(count * shape.channels), sizeof *allowed);
    double complex *roots = dft_roots(size, -1);
    bool ok = true;
#pragma omp parallel reduction(&& : ok)
    {
        double complex *space = malloc(2 * (size_t)size * sizeof *space);
        ok = allowed && roots && space;
#pragma omp for
        for (int64_t n = 0; n < count; n++)
            if (ok && !(fengine_lost_from(&shape, input.lost, n / period / shape.bands, n % period) & 1)) {
                fengine_spectrum(&shape, &input, n / period, n % period, roots, space);
                allow_spectrum(&shape, space, input.gains + n / period * shape.channels,
                               allowed + n * shape.channels);
            }
        free(space);
    }
    free(roots);
    problem->verification = "full";
    return ok || FAIL_MEMORY(error);
}

/* Stops at the first wrong value. */
static bool check_input(const struct problem *problem, void *const outputs[], int64_t antenna,
                        struct error *error)
{
    struct fengine_shape shape = fengine_shape_of(&problem->shape);
    struct xengine_shape output = fengine_output_shape(&shape);
    struct xengine_strides strides = xengine_strides(&output);
    int64_t period = min_i64(shape.spectra, fengine_period(&shape)), least = 0, most = 0;
    for (int64_t band = 0; band < shape.bands; band++)
        for (int64_t s = 0; s < shape.spectra; s++) {
            const struct allowed *allowed =
                (const struct allowed *)problem->expected +
                ((antenna * shape.bands + band) * period + s % period) * shape.channels;
            for (int64_t channel = band * shape.channels; channel < (band + 1) * shape.channels;
                 channel++, allowed++) {
                struct xengine_sample got = xengine_unpack(outputs[FENGINE_SPECTRA], shape.bits,
                                                           xengine_index_by(&strides, s, antenna, channel));
                least += allowed->must_clip;
                most += allowed->may_clip;
                if (got.re < allowed->low[0] || got.re > allowed->high[0] || got.im < allowed->low[1] ||
                    got.im > allowed->high[1])
                    return FAIL(error, ERROR_WRONG,
                                "input %" PRId64 ", spectrum %" PRId64 ", channel %" PRId64
                                ": got [%d, %d], expected [%d, %d]",
                                antenna, s, channel, got.re, got.im, allowed->low[0], allowed->low[1]);
            }
        }
    uint32_t clipped = ((const uint32_t *)outputs[FENGINE_CLIPPED])[antenna];
    return (clipped >= least && clipped <= most) || FAIL(error, ERROR_WRONG,
                                                         "input %" PRId64 ": got a count of %" PRIu32
                                                         " clipped values, expected %" PRId64 " to %" PRId64,
                                                         antenna, clipped, least, most);
}

static bool check(const struct problem *problem, void *const outputs[], struct error *error)
{
    int64_t antennas = values_get(&problem->shape, "antennas"), first_wrong = antennas;
#pragma omp parallel for reduction(min : first_wrong)
    for (int64_t antenna = 0; antenna < antennas; antenna++)
        if (!check_input(problem, outputs, antenna, &(struct error){0}))
            first_wrong = min_i64(first_wrong, antenna);
    return first_wrong == antennas || check_input(problem, outputs, first_wrong, error);
}

static const struct dimension dimensions[] = {
    {"antennas", "inputs; a dual-polarisation dish is two", 3, 1, .maximum = 1 << 15},
    {"channels", "frequency channels that a band is split into", 64, 1, .maximum = 1 << 22},
    {"taps", "frames that the polyphase filter spans", 4, 1, .maximum = 256},
    {"spectra", "spectra of each input", 45000, 1, .maximum = 1ll << 31},
    {"sample_bits", "bits in each part of a voltage: 1, 2, 4, 8, 16, or 32 for floats", 8, 1,
     .maximum = FLOAT_BITS},
    {"bits", "bits in each part of a channelised sample: 4 or 8", 4, 4, .maximum = 8},
    {"complex", "1 for complex voltages", 0, 0, 1, .is_implied = true, .is_distinct = true},
    {"coding", "where an integer voltage's zero is", 0, 0, CODING_CENTRED, .is_implied = true,
     .words = fengine_coding_names},
    {"high_first", "1 if voltages of under a byte fill it from the top", 0, 0, 1, .is_implied = true},
    {"bands", "recorded channels of each input", 1, 1, 1 << 24, .is_implied = true},
    {"interleave", "streams that take turns in a row of voltages", 1, 1, 1 << 29, .is_implied = true,
     .is_distinct = true},
    {"margin", "samples of room for delays; with any, spectra are delayed and turned", 0, 0, 1ll << 42,
     .is_implied = true},
    {"layout", "the output's axes, slowest first", 0, 0, LAYOUT_INPUT_CHANNEL_TIME_POL, .is_implied = true,
     .is_distinct = true, .words = xengine_layout_names},
    {0},
};

static const char *const awkward[] = {
    "{\"spectra\": 1}",
    "{\"spectra\": 331}",
    "{\"antennas\": 2, \"channels\": 1024, \"taps\": 3, \"spectra\": 48, \"bits\": 8, \"coding\": "
    "\"centred\", \"margin\": 37, \"layout\": \"channel,input,time\"}",
    "{\"antennas\": 1, \"channels\": 4096, \"taps\": 2, \"spectra\": 37, \"complex\": 1}",
    "{\"antennas\": 2, \"bands\": 3, \"channels\": 16, \"spectra\": 70, \"sample_bits\": 2, \"coding\": "
    "\"centred\", \"interleave\": 4, \"layout\": \"time,channel,input\"}",
    "{\"channels\": 15, \"taps\": 1, \"spectra\": 67, \"sample_bits\": 16, \"bits\": 8, \"complex\": 1, "
    "\"margin\": 5}",
    "{\"antennas\": 2, \"channels\": 128, \"taps\": 16, \"spectra\": 41, \"sample_bits\": 32, \"layout\": "
    "\"input,channel,time,pol\"}",
    NULL,
};

const struct workload fengine_workload = {
    .name = "fengine",
    .summary = "the channeliser of a radio interferometer: a polyphase filter, an FFT and rounding",
    .unit = "samples",
    .dimensions = dimensions,
    .length = "spectra",
    .sweep_lengths = (const int64_t[]){5000, 15000, 45000, 0},
    .patterns = fengine_patterns,
    .awkward = awkward,
    .measure = measure,
    .generate = generate,
    .expect = expect,
    .check = check,
};
