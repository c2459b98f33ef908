#include "harness/workloads/xengine.h"

#include <inttypes.h>
#include <omp.h>

#include "harness/base/text.h"
#include "reference/xengine_projection.h"
#include "reference/xengine_samples.h"

/* Above this many products the full reference takes seconds, and a projection checks the output instead. */
static const double FULL_REFERENCE_PRODUCTS = 2e9;
static const double LARGEST_BYTES = 1e14;

struct xengine_shape xengine_shape_of(const struct values *shape)
{
    return (struct xengine_shape){.antennas = values_get(shape, "antennas"),
                                  .channels = values_get(shape, "channels"),
                                  .spectra = values_get(shape, "spectra"),
                                  .bits = (int)values_get(shape, "bits"),
                                  .layout = (enum xengine_layout)values_get_or(shape, "layout", 0),
                                  .order = (enum xengine_order)values_get_or(shape, "order", 0),
                                  .has_narrow_sums = values_get_or(shape, "sum_bits", 64) == 32};
}

int64_t xengine_integrations(const struct values *shape)
{
    return values_get_or(shape, "integrations", 1);
}

struct values xengine_shape_values(const struct xengine_shape *shape)
{
    struct values values = {0};
    values_set(&values, "antennas", shape->antennas);
    values_set(&values, "channels", shape->channels);
    values_set(&values, "spectra", shape->spectra);
    values_set(&values, "bits", shape->bits);
    if (shape->layout != LAYOUT_TIME_INPUT_CHANNEL)
        values_set_word(&values, "layout", shape->layout, xengine_layout_names[shape->layout]);
    if (shape->order != ORDER_UPPER)
        values_set_word(&values, "order", shape->order, xengine_order_names[shape->order]);
    if (shape->has_narrow_sums)
        values_set(&values, "sum_bits", 32);
    return values;
}

static double count_products(const struct xengine_shape *shape, int64_t integrations)
{
    return (double)xengine_baselines(shape) * (double)shape->channels * (double)shape->spectra *
           (double)integrations;
}

static bool check_forms(const struct xengine_shape *shape, int64_t sum_bits, struct error *error)
{
    if (shape->bits != 4 && shape->bits != 8)
        return FAIL(error, ERROR_INPUT, "bits is %d; give 4 or 8", shape->bits);
    if (sum_bits != 32 && sum_bits != 64)
        return FAIL(error, ERROR_INPUT, "sum_bits is %" PRId64 "; give 32 or 64", sum_bits);
    if (shape->spectra > xengine_spectra_max(shape))
        return FAIL(error, ERROR_INPUT,
                    "32-bit sums of %s spectra could overflow; at %d bits use at most %s, or 64-bit sums",
                    text_count(shape->spectra).text, shape->bits,
                    text_count(xengine_spectra_max(shape)).text);
    if (shape->antennas % 2 && (shape->order == ORDER_XGPU || xengine_interleaves_pols(shape)))
        return FAIL(error, ERROR_INPUT,
                    "%s pairs the inputs as polarisations, and there are %" PRId64 "; give an even number",
                    shape->order == ORDER_XGPU ? "xGPU's order" : "this layout", shape->antennas);
    return true;
}

static bool measure(const struct values *values, struct footprint *footprint, struct error *error)
{
    struct xengine_shape shape = xengine_shape_of(values);
    int64_t integrations = xengine_integrations(values);
    if (!check_forms(&shape, values_get_or(values, "sum_bits", 64), error))
        return false;
    int64_t result_bytes = xengine_output_bytes(&shape);
    double total_bytes =
        ((double)xengine_spectrum_bytes(&shape) * (double)shape.spectra + (double)result_bytes) *
        (double)integrations;
    if (total_bytes > LARGEST_BYTES || shape.antennas * shape.channels > 1 << 29)
        return FAIL(error, ERROR_INPUT, "%s is too large (%s of data); use a smaller size",
                    values_describe(values).text, text_bytes(total_bytes).text);
    int64_t integration_bytes = xengine_spectrum_bytes(&shape) * shape.spectra;
    /* A complex product is 4 real ones, or 3 for 4-bit parts, whose sums fit in a byte. An autocorrelation
     * is 2. */
    double cross = (double)(xengine_baselines(&shape) - shape.antennas) * (shape.bits == 4 ? 3 : 4);
    double items = (double)shape.spectra * (double)integrations;
    *footprint = (struct footprint){.input_count = 1,
                                    .output_count = 1,
                                    .input_bytes = {integration_bytes * integrations},
                                    .output_bytes = {result_bytes * integrations},
                                    .transfer_bytes = integration_bytes,
                                    .items = items,
                                    .int8_operations = 2 * (cross + 2 * (double)shape.antennas) *
                                                       (double)shape.channels * items};
    return true;
}

static void generate(struct problem *problem)
{
    struct xengine_shape stream = xengine_shape_of(&problem->shape);
    int64_t integrations = xengine_integrations(&problem->shape),
            blocks = xengine_is_time_major(&stream) ? 1 : integrations;
    stream.spectra *= integrations / blocks;
    for (int64_t n = 0; n < blocks; n++)
        xengine_simulate(&stream, problem->pattern, problem->seed, n * stream.spectra,
                         (uint8_t *)problem->inputs[0] + n * problem->footprint.transfer_bytes);
}

static const uint8_t *input_of(const struct problem *problem, int64_t integration)
{
    return (const uint8_t *)problem->inputs[0] + integration * problem->footprint.transfer_bytes;
}

static bool expect_in_full(struct problem *problem, struct xengine_shape shape, int64_t integrations,
                           struct error *error)
{
    shape.order = ORDER_UPPER;
    int64_t *expected = problem->expected =
        allocate((size_t)(integrations * xengine_output_values(&shape)), sizeof *expected, error);
    if (!expected)
        return false;
    /* As many channels together as keep every thread busy and their sums in the cache. */
    int64_t strip =
        max_i64(1, min_i64(shape.channels / omp_get_max_threads(), 4096 / xengine_baselines(&shape)));
#pragma omp parallel for collapse(2) schedule(dynamic)
    for (int64_t n = 0; n < integrations; n++)
        for (int64_t channel = 0; channel < shape.channels; channel += strip)
            xengine_reference(&shape, input_of(problem, n), channel, min_i64(strip, shape.channels - channel),
                              expected + n * xengine_output_values(&shape));
    return true;
}

static bool expect(struct problem *problem, struct error *error)
{
    struct xengine_shape shape = xengine_shape_of(&problem->shape);
    int64_t integrations = xengine_integrations(&problem->shape), values = xengine_projection_values(&shape);
    bool is_full = count_products(&shape, integrations) <= FULL_REFERENCE_PRODUCTS;
    problem->verification = is_full ? "full" : "projection";
    if (is_full)
        return expect_in_full(problem, shape, integrations, error);
    uint64_t *projections = problem->expected =
        allocate((size_t)(integrations * values), sizeof *projections, error);
    for (int64_t n = 0; projections && n < integrations; n++)
        if (!xengine_project_input(&shape, input_of(problem, n), problem->seed, projections + n * values))
            return FAIL_MEMORY(error);
    return projections != NULL;
}

/* One row of one channel's matrix, in one integration. */
struct row {
    int64_t integration, channel, antenna;
};

static struct row row_at(const struct xengine_shape *shape, int64_t index)
{
    return (struct row){index / shape->antennas / shape->channels, index / shape->antennas % shape->channels,
                        index % shape->antennas};
}

static const void *output_of(const struct xengine_shape *shape, const void *outputs, struct row row)
{
    return (const char *)outputs + row.integration * xengine_output_bytes(shape);
}

/* Compares what the output has of the row, with the stored answer or else with one computed now. */
static bool check_row(const struct problem *problem, const struct xengine_shape *shape, bool is_full,
                      const void *output, struct row row, struct error *error)
{
    const struct xengine_shape plain = {.antennas = shape->antennas, .channels = shape->channels};
    int64_t i = row.antenna;
    for (int64_t j = 0; j < shape->antennas; j++) {
        if (!xengine_has_visibility(shape, i, j))
            continue;
        int64_t baseline = xengine_visibility_index(shape, 0, i, j) / 2, got[2], expected[2];
        xengine_read_visibility(shape, output_of(shape, output, row), row.channel, i, j, got);
        if (is_full)
            xengine_read_visibility(&plain, output_of(&plain, problem->expected, row), row.channel, i, j,
                                    expected);
        else
            xengine_reference_one(shape, input_of(problem, row.integration), row.channel, i, j, expected);
        if (got[0] == expected[0] && got[1] == expected[1])
            continue;
        FAIL(error, ERROR_WRONG,
             "channel %" PRId64 ", baseline %" PRId64 " (%" PRId64 ",%" PRId64 "): got [%" PRId64 ", %" PRId64
             "], expected [%" PRId64 ", %" PRId64 "]",
             row.channel, baseline, i, j, got[0], got[1], expected[0], expected[1]);
        if (xengine_integrations(&problem->shape) > 1)
            error_prefix(error, "integration %" PRId64, row.integration);
        return false;
    }
    return true;
}

static int64_t first_disagreeing_row(const struct problem *problem, const struct xengine_shape *shape,
                                     const void *output, int64_t rows)
{
    const uint64_t *projections = problem->expected;
    int64_t first = rows;
#pragma omp parallel for reduction(min : first)
    for (int64_t index = 0; index < rows; index++) {
        struct row row = row_at(shape, index);
        if (!xengine_projection_agrees(shape, output_of(shape, output, row), problem->seed,
                                       projections + row.integration * xengine_projection_values(shape),
                                       row.channel, row.antenna))
            first = min_i64(first, index);
    }
    return first;
}

static bool check(const struct problem *problem, void *const outputs[], struct error *error)
{
    struct xengine_shape shape = xengine_shape_of(&problem->shape);
    int64_t rows = xengine_integrations(&problem->shape) * shape.channels * shape.antennas;
    if (text_equal(problem->verification, "full")) {
        for (int64_t index = 0; index < rows; index++)
            if (!check_row(problem, &shape, true, outputs[0], row_at(&shape, index), error))
                return false;
        return true;
    }
    int64_t first = first_disagreeing_row(problem, &shape, outputs[0], rows);
    if (first == rows)
        return true;
    struct row row = row_at(&shape, first);
    return check_row(problem, &shape, false, outputs[0], row, error) &&
           FAIL(error, ERROR_WRONG, "channel %" PRId64 ": a baseline of antenna %" PRId64 " is wrong",
                row.channel, row.antenna);
}

static const struct dimension dimensions[] = {
    {"antennas", "inputs; a dual-polarisation dish is two", 3, 1, .maximum = 1 << 15},
    {"channels", "frequency channels", 64, 1, .maximum = 1 << 24},
    {"spectra", "spectra in one integration", 45000, 1, .maximum = 1ll << 40},
    {"bits", "bits in each part of a sample: 4 or 8", 4, 4, .maximum = 8},
    {"integrations", "back-to-back integrations, each with its own result", 1, 1, 100000, .is_implied = true},
    {"layout",
     "the input's axes, slowest first: time,input,channel or time,channel,input or channel,input,time or "
     "input,channel,time; the last two may end in ,pol",
     LAYOUT_TIME_INPUT_CHANNEL, 0, LAYOUT_INPUT_CHANNEL_TIME_POL, .is_implied = true, .is_distinct = true,
     .words = xengine_layout_names},
    {"order", "of the visibilities: upper (the upper triangle, by rows) or xgpu", ORDER_UPPER, 0, ORDER_XGPU,
     .is_implied = true, .is_distinct = true, .words = xengine_order_names},
    {"sum_bits", "bits in each part of a visibility: 64, or 32 where that cannot overflow", 64, 32, 64,
     .is_implied = true, .is_distinct = true},
    {0},
};

/* Few (antennas, channels, bits), because each is a compilation, and several lengths of each. */
static const char *const awkward[] = {
    "{\"spectra\": 1}",
    "{\"spectra\": 129}",
    "{\"spectra\": 1025}",
    "{\"spectra\": 331, \"integrations\": 5}",
    "{\"channels\": 67, \"spectra\": 1}",
    "{\"channels\": 67, \"spectra\": 257}",
    "{\"antennas\": 1, \"channels\": 1, \"spectra\": 70001}",
    "{\"antennas\": 7, \"channels\": 13, \"spectra\": 509}",
    "{\"antennas\": 65, \"channels\": 4, \"spectra\": 131}",
    "{\"antennas\": 5, \"channels\": 3, \"spectra\": 263, \"bits\": 8}",
    ("{\"antennas\": 34, \"channels\": 3, \"spectra\": 131, \"layout\": \"time,channel,input\", \"order\": "
     "\"xgpu\", \"sum_bits\": 32}"),
    ("{\"antennas\": 6, \"channels\": 19, \"spectra\": 67, \"bits\": 8, \"layout\": "
     "\"input,channel,time,pol\"}"),
    "{\"antennas\": 33, \"channels\": 16, \"spectra\": 70}",
    NULL,
};

const struct workload xengine_workload = {
    .name = "xengine",
    .summary = "the cross-correlation stage of a radio interferometer",
    .is_default = true,
    .is_exact = true,
    .unit = "spectra",
    .dimensions = dimensions,
    .length = "spectra",
    .sweep_lengths = (const int64_t[]){5000, 15000, 45000, 0},
    .patterns = xengine_patterns,
    .awkward = awkward,
    .yardstick_name = "FPGA", /* the Virtex-5 correlator of the Infrared Spatial Interferometer */
    .yardstick_rate = 45.0e6,
    .measure = measure,
    .generate = generate,
    .expect = expect,
    .check = check,
};
