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
    return (struct values){4,
                           {{"antennas", shape->antennas},
                            {"channels", shape->channels},
                            {"spectra", shape->spectra},
                            {"bits", shape->bits}}};
}

static double count_products(const struct xengine_shape *shape, int64_t integrations)
{
    return (double)xengine_baselines(shape) * (double)shape->channels * (double)shape->spectra *
           (double)integrations;
}

static bool measure(const struct values *values, struct footprint *footprint, struct error *error)
{
    struct xengine_shape shape = xengine_shape_of(values);
    int64_t integrations = xengine_integrations(values);
    if (shape.bits != 4 && shape.bits != 8)
        return FAIL(error, ERROR_INPUT, "bits is %d; give 4 or 8", shape.bits);
    int64_t result_bytes = xengine_output_values(&shape) * (int64_t)sizeof(int64_t);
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
    stream.spectra *= xengine_integrations(&problem->shape);
    xengine_simulate(&stream, problem->pattern, problem->seed, 0, problem->inputs[0]);
}

static const uint8_t *input_of(const struct problem *problem, int64_t integration)
{
    return (const uint8_t *)problem->inputs[0] + integration * problem->footprint.transfer_bytes;
}

static bool expect_in_full(struct problem *problem, struct xengine_shape shape, int64_t integrations,
                           struct error *error)
{
    int64_t *expected = problem->expected = allocate(1, (size_t)problem->footprint.output_bytes[0], error);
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

/* Compares the row from its diagonal on, with the stored answer or else with one computed now. */
static bool check_row(const struct problem *problem, const struct xengine_shape *shape, bool is_full,
                      const int64_t *output, struct row row, struct error *error)
{
    int64_t i = row.antenna;
    for (int64_t j = i; j < shape->antennas; j++) {
        int64_t baseline = i * (2 * shape->antennas - i - 1) / 2 + j, computed[2];
        int64_t at =
            2 * ((row.integration * shape->channels + row.channel) * xengine_baselines(shape) + baseline);
        const int64_t *got = output + at,
                      *expected = is_full ? (const int64_t *)problem->expected + at : computed;
        if (!is_full)
            xengine_reference_one(shape, input_of(problem, row.integration), row.channel, i, j, computed);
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
                                     const int64_t *output, int64_t rows)
{
    const uint64_t *projections = problem->expected;
    int64_t first = rows;
#pragma omp parallel for reduction(min : first)
    for (int64_t index = 0; index < rows; index++) {
        struct row row = row_at(shape, index);
        if (!xengine_projection_agrees(
                shape, output + row.integration * xengine_output_values(shape), problem->seed,
                projections + row.integration * xengine_projection_values(shape), row.channel, row.antenna))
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
    {"antennas", "inputs; a dual-polarisation dish is two", 3, 1, 1 << 15, false},
    {"channels", "frequency channels", 64, 1, 1 << 24, false},
    {"spectra", "spectra in one integration", 45000, 1, 1ll << 40, false},
    {"bits", "bits in each part of a sample: 4 or 8", 4, 4, 8, false},
    {"integrations", "back-to-back integrations, each with its own result", 1, 1, 100000, true},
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
