#include "harness/workloads/dsp.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/random.h"
#include "harness/base/text.h"
#include "reference/dsp.h"

/* clang-format off */
#define SIZE {"size", "samples in the buffer", 1 << 18, 1, .maximum = 1 << 27}
static const struct dimension plain_dimensions[] = {SIZE, {0}};
static const struct dimension framed_dimensions[] = {
    SIZE,
    {"frame", "points in one FFT", 2048, 2, .maximum = 1 << 24},
    {"windowed", "1 for a Blackman-Harris window and a shift; 0 for a bare FFT", 1, 0, .maximum = 1},
    {0}};
static const struct dimension looped_dimensions[] = {
    SIZE,
    {"streams", "independent signals, interleaved", 1, 1, .maximum = 1 << 24},
    {"order", "2 or 4 phases", 2, 2, .maximum = 4},
    {0}};
static const struct dimension tapped_dimensions[] = {
    SIZE,
    {"taps", "the filter's length", 241, 1, .maximum = TAPS_MAX},
    {"decimation", "samples in for each sample out", 1, 1, .maximum = TAPS_MAX},
    {"complex", "1 for complex taps; 0 for real ones", 0, 0, .maximum = 1},
    {0}};

static const char *const plain_awkward[] = {"{\"size\": 1}", "{\"size\": 2049}", "{\"size\": 70001}", NULL};
static const char *const framed_awkward[] = {
    "{\"size\": 6144}", "{\"size\": 6144, \"windowed\": 0}", "{\"size\": 1200, \"frame\": 16}",
    "{\"size\": 525, \"frame\": 105}", "{\"size\": 16384, \"frame\": 8192}", NULL};
static const char *const looped_awkward[] = {
    "{\"size\": 1009}", "{\"size\": 30300, \"streams\": 303, \"order\": 4}", NULL};
static const char *const tapped_awkward[] = {
    "{\"size\": 1}", "{\"size\": 5003}", "{\"size\": 5003, \"taps\": 1, \"decimation\": 3}",
    "{\"size\": 9001, \"taps\": 600, \"decimation\": 7, \"complex\": 1}", NULL};
/* clang-format on */

static const int64_t sweep_lengths[] = {1 << 13, 1 << 16, 1 << 19, 0};
static const char *const patterns[] = {"noise", NULL};

static bool add_block(struct dsp_series *series, const char *name, const char *parameters,
                      struct error *error)
{
    char text[256], *rest = text;
    const char *words[8];
    int count = 0;
    text_copy(text, sizeof text, parameters);
    for (const char *word; (word = strsep(&rest, " "));)
        if (word[0])
            words[count++] = word;
    return (series->blocks[series->count++] = block_create(name, words, count, NULL, error)) != NULL;
}

/* Seeded noise, so that every tap counts. The filter keeps the power of its input. */
static bool give_taps(struct block *block, int64_t count, struct error *error)
{
    free(block->taps);
    block->tap_count = count;
    block->taps = allocate((size_t)count, sizeof(cf), error);
    float scale = sqrtf(3.0f / (float)count) / (1 << 15);
    for (int64_t n = 0; block->taps && n < count; n++) {
        uint64_t bits = random_at(0, (uint64_t)n);
        block->taps[n] = pair(scale * (float)(int16_t)bits,
                              block->has_complex_taps ? scale * (float)(int16_t)(bits >> 16) : 0);
    }
    return block->taps != NULL;
}

bool dsp_series_create(struct dsp_series *series, const struct workload *workload, const struct values *shape,
                       struct error *error)
{
#define LIST_PARAMETERS(name, kind, parameters, ...) parameters,
    static const char *const fixed[] = {DSP_WORKLOADS(LIST_PARAMETERS)};
    *series = (struct dsp_series){0};
    if (workload == &dsp_workloads[DSP_fused_chain])
        return add_block(series, "multiply_const", fixed[DSP_multiply_const], error) &&
               add_block(series, "add_const", fixed[DSP_add_const], error) &&
               add_block(series, "conjugate", "", error) &&
               add_block(series, "multiply_const", "re=0.6 im=0.8", error);
    char text[256];
    text_copy(text, sizeof text, fixed[workload - dsp_workloads]);
    if (workload->dimensions == framed_dimensions)
        text_append(text, sizeof text, " size=%" PRId64 " %s", values_get(shape, "frame"),
                    values_get(shape, "windowed") ? "window=blackman_harris shift=1" : "");
    if (workload->dimensions == looped_dimensions)
        text_append(text, sizeof text, " streams=%" PRId64 " order=%" PRId64, values_get(shape, "streams"),
                    values_get(shape, "order"));
    if (workload->dimensions == tapped_dimensions)
        text_append(text, sizeof text, " decimation=%" PRId64 " taps=%s", values_get(shape, "decimation"),
                    values_get(shape, "complex") ? "complex" : "float");
    if (!add_block(series, workload->name, text, error))
        return false;
    if (series->blocks[0]->input_count == 0)
        series->blocks[0]->length = values_get(shape, "size");
    return !series->blocks[0]->taps || give_taps(series->blocks[0], values_get(shape, "taps"), error);
}

void dsp_series_release(struct dsp_series *series)
{
    while (series->count > 0)
        block_destroy(series->blocks[--series->count]);
}

/* Only elementwise blocks follow another, and they can work in place. */
bool dsp_series_solve(const struct dsp_series *series, void *const inputs[], void *const outputs[],
                      int64_t count, struct error *error)
{
    for (int i = 0; i < series->count; i++)
        if (!dsp_reference(series->blocks[i], (const void *const *)(i == 0 ? inputs : outputs), outputs,
                           count))
            return FAIL_MEMORY(error);
    return true;
}

static bool measure(const struct workload *workload, const struct values *shape, struct footprint *footprint,
                    struct error *error)
{
    struct dsp_series series;
    int64_t size = values_get(shape, "size");
    bool ok = dsp_series_create(&series, workload, shape, error);
    const struct block *block = series.blocks[0];
    if (ok && size % block->frame != 0)
        ok = FAIL(error, ERROR_INPUT, "size is %s; give a multiple of %s, which is %s", text_count(size).text,
                  workload->dimensions[1].name, text_count(block->frame).text);
    if (ok) {
        int64_t in_bytes = size * sample_bytes(block->input_type);
        int64_t out_bytes = divide_up(size, block->decimation) * sample_bytes(block->output_type);
        *footprint = (struct footprint){.input_count = block->input_count,
                                        .output_count = block->output_count,
                                        .input_bytes = {in_bytes, in_bytes},
                                        .output_bytes = {out_bytes, out_bytes},
                                        .is_duplex = true,
                                        .items = (double)size};
    }
    dsp_series_release(&series);
    return ok;
}

/* If there is no memory for the blocks, expect says so. */
static void generate(struct problem *problem)
{
    struct dsp_series series;
    struct error reported_later;
    if (dsp_series_create(&series, problem->workload, &problem->shape, &reported_later))
        dsp_generate(series.blocks[0], problem->seed, problem->inputs, values_get(&problem->shape, "size"));
    dsp_series_release(&series);
}

struct expected {
    float tolerance;
    float values[]; /* each output in turn */
};

/* As a share of the largest value. Rounding grows with the root of a sum's length. */
static double tolerance_of(const struct block *block)
{
    bool is_logarithm = block->operation == OPERATION_logarithm || block->operation == OPERATION_snr;
    if (block->family == FAMILY_ELEMENTWISE && !is_logarithm)
        return 1e-6;
    return 5e-6 * fmax(1, sqrt((double)block->tap_count / 4096));
}

static bool expect(struct problem *problem, struct error *error)
{
    struct dsp_series series = {0};
    int64_t count = footprint_output_bytes(&problem->footprint) / 4;
    struct expected *expected = problem->expected = allocate(1, sizeof *expected + (size_t)count * 4, error);
    problem->verification = "full";
    bool ok =
        expected && dsp_series_create(&series, problem->workload, &problem->shape, error) &&
        dsp_series_solve(&series, problem->inputs, (void *[]){expected->values, expected->values + count / 2},
                         values_get(&problem->shape, "size"), error);
    if (ok) {
        float peak = 1;
#pragma omp parallel for reduction(max : peak) if (count > 1 << 18)
        for (int64_t n = 0; n < count; n++)
            peak = fabsf(expected->values[n]) > peak ? fabsf(expected->values[n]) : peak;
        expected->tolerance = peak * (float)tolerance_of(series.blocks[0]);
    }
    dsp_series_release(&series);
    return ok;
}

static bool check(const struct problem *problem, void *const outputs[], struct error *error)
{
    const struct expected *expected = problem->expected;
    int64_t count = problem->footprint.output_bytes[0] / 4, first = count;
    for (int port = 0; port < problem->footprint.output_count; port++) {
        const float *got = outputs[port], *right = expected->values + port * count;
#pragma omp parallel for reduction(min : first) if (count > 1 << 18)
        for (int64_t n = 0; n < count; n++)
            if (!(fabsf(got[n] - right[n]) <= expected->tolerance))
                first = min_i64(first, n);
        if (first < count)
            return FAIL(error, ERROR_WRONG,
                        "float %" PRId64 " of output %d: got %.9g, expected %.9g within %.2g", first, port,
                        got[first], right[first], expected->tolerance);
    }
    return true;
}

/* clang-format off */
#define DEFINE_MEASURE(id, ...) \
    static bool measure_##id(const struct values *shape, struct footprint *footprint, struct error *error) \
    { \
        return measure(&dsp_workloads[DSP_##id], shape, footprint, error); \
    }
DSP_WORKLOADS(DEFINE_MEASURE)

#define DEFINE_WORKLOAD(id, kind, parameters, text) \
    {.name = #id, .summary = (text), .unit = "samples", .dimensions = kind##_dimensions, .length = "size", \
     .sweep_lengths = sweep_lengths, .patterns = patterns, .awkward = kind##_awkward, .measure = measure_##id, \
     .generate = generate, .expect = expect, .check = check},
const struct workload dsp_workloads[22] = {DSP_WORKLOADS(DEFINE_WORKLOAD)};
/* clang-format on */
