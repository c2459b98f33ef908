/* The host's correlator against the reference. Buffers have their exact sizes, so ASan sees any overrun. */
#include <inttypes.h>
#include <string.h>

#include "harness/base/random.h"
#include "kernels/xengine/host/correlator.h"
#include "tests/unit/testing.h"

struct trial {
    struct xengine_shape shape;
    int64_t integrations;
    struct host_settings settings;
    bool adds;
};

/* With no sample values given, the bytes are random. Else each antenna repeats one of them, in turn. */
static void fill(const struct trial *trial, uint8_t *input, int64_t size_bytes, const uint16_t *values,
                 int64_t value_count)
{
    int64_t sample_bytes = trial->shape.bits / 4, row_bytes = trial->shape.channels * sample_bytes;
    for (int64_t n = 0; n < size_bytes; n++)
        input[n] = (uint8_t)(values ? (uint64_t)values[n / row_bytes % trial->shape.antennas % value_count] >>
                                          n % sample_bytes * 8
                                    : random_at((uint64_t)size_bytes, (uint64_t)n));
}

static void check(const struct trial *trial, const uint16_t *sample_values, int64_t value_count)
{
    const struct xengine_shape *shape = &trial->shape;
    int64_t input_bytes = shape->spectra * xengine_spectrum_bytes(shape),
            values = xengine_output_values(shape);
    uint8_t *input = malloc((size_t)(trial->integrations * input_bytes));
    uint8_t *output = malloc((size_t)(trial->integrations * xengine_output_bytes(shape)));
    int64_t *upper = calloc(2 * (size_t)values, sizeof *upper), *expected = upper + values;
    require(input && output && upper);
    fill(trial, input, trial->integrations * input_bytes, sample_values, value_count);
    memset(output, 1, (size_t)(trial->integrations * xengine_output_bytes(shape)));
    int64_t start = trial->adds ? xengine_output_at(shape, output, 0) : 0;

    struct error error;
    struct host_correlator correlator = host_correlator_of(shape, &trial->settings);
    struct host_batch batch = {input, shape->spectra, trial->integrations, output, trial->adds};
    require(host_correlate(&correlator, &batch, &error));
    host_correlator_release(&correlator);

    for (int64_t integration = 0; integration < trial->integrations; integration++) {
        xengine_reference(shape, input + integration * input_bytes, 0, shape->channels, upper);
        xengine_reorder(shape, upper, expected);
        for (int64_t n = 0; n < values; n++)
            if (xengine_output_at(shape, output, integration * values + n) !=
                xengine_output_at(shape, expected, n) + start)
                fail_msg("value %" PRId64 " of integration %" PRId64 " at %" PRId64 " x %" PRId64
                         " x %" PRId64 ", %d bits, %d-byte vectors, tile %d, %d threads",
                         n, integration, shape->antennas, shape->channels, shape->spectra, shape->bits,
                         trial->settings.kernel->vector_bytes, trial->settings.tile, trial->settings.threads);
    }
    free(input);
    free(output);
    free(upper);
}

static const struct strip_kernel *kernel_or_skip(void **state)
{
    const struct strip_kernel *kernel = host_isa_kernel(*(enum host_isa *)*state);
    if (!kernel)
        skip();
    require(kernel);
    return kernel;
}

/* From 1 to 2^bits, with small numbers as likely as large ones. */
static int64_t random_size(struct random *random, int bits)
{
    return 1 + random_below(random, 2ll << random_below(random, bits));
}

static void random_shapes_and_settings(void **state)
{
    const struct strip_kernel *kernel = kernel_or_skip(state);
    struct random random = {.key = 3};
    for (int n = 0; n < 250; n++) {
        struct trial trial = {.integrations = 1 + random_below(&random, 3)};
        struct xengine_shape *shape = &trial.shape;
        shape->antennas = random_size(&random, 6);
        shape->layout = (enum xengine_layout)max_i64(0, random_below(&random, 9) - 3);
        shape->order = random_below(&random, 4) ? ORDER_UPPER : ORDER_XGPU;
        shape->has_narrow_sums = random_below(&random, 4) == 0;
        if (shape->order == ORDER_XGPU || xengine_interleaves_pols(shape))
            shape->antennas += shape->antennas % 2;
        shape->channels = n % 3 ? random_size(&random, 8) : 16 * random_size(&random, 5);
        shape->bits = random_below(&random, 2) ? 4 : 8;
        shape->spectra = 1 + random_below(&random, min_i64(9000, 1 + 1000000 / xengine_output_values(shape)));
        trial.settings = (struct host_settings){.kernel = kernel};
        trial.settings.threads = 1 + (int)random_below(&random, 5);
        trial.settings.tile = n % 2 ? 0 : 2 + (int)random_below(&random, kernel->tile_max - 1);
        trial.settings.block_spectra = n % 5 == 0 ? 0 : 16 << random_below(&random, 4);
        trial.settings.group_antennas = 16 << random_below(&random, 3);
        trial.adds = random_below(&random, 2);
        check(&trial, NULL, 0);
    }
}

/* The four corners of the range, against each other, give each part of a visibility its extremes. */
static void extreme_samples(void **state)
{
    static const uint16_t corners[2][4] = {{0x88, 0x87, 0x78, 0x77}, {0x8080, 0x807F, 0x7F80, 0x7F7F}};
    static const struct xengine_shape shapes[] = {{9, 16, 700, .bits = 4},
                                                  {9, 16, 700, .bits = 8},
                                                  {4, 32, 700, .bits = 4},
                                                  {2, 16, 70001, .bits = 8},
                                                  {2, 1, 1100001, .bits = 8}};
    struct host_settings settings = {kernel_or_skip(state), 1, 0, STRIP_SPECTRA_MAX, 128};
    for (size_t n = 0; n < COUNT_OF(shapes); n++)
        check(&(struct trial){shapes[n], 1, settings, false}, corners[shapes[n].bits == 8], 4);
}

static void the_best_instructions_are_the_widest(void **state)
{
    (void)state;
    enum host_isa widest = ISA_AVX512_VNNI;
    while (!host_isa_kernel(widest))
        widest--;
    assert_true(widest >= ISA_PORTABLE);
    assert_ptr_equal(host_isa_kernel(ISA_BEST), host_isa_kernel(widest));
    for (enum host_isa isa = ISA_PORTABLE; isa <= widest; isa++)
        assert_int_equal(host_isa_kernel(isa)->vector_bytes, 8 << isa);
}

int main(void)
{
    static enum host_isa portable = ISA_PORTABLE, avx2 = ISA_AVX2, avx512 = ISA_AVX512_VNNI;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(random_shapes_and_settings, &portable),
        cmocka_unit_test_prestate(random_shapes_and_settings, &avx2),
        cmocka_unit_test_prestate(random_shapes_and_settings, &avx512),
        cmocka_unit_test_prestate(extreme_samples, &portable),
        cmocka_unit_test_prestate(extreme_samples, &avx2),
        cmocka_unit_test_prestate(extreme_samples, &avx512),
        cmocka_unit_test(the_best_instructions_are_the_widest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
