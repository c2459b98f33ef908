/* The X-engine's reference and simulator, against closed forms. */
#include <math.h>
#include <string.h>

#include "harness/base/random.h"
#include "reference/xengine_projection.h"
#include "reference/xengine_samples.h"
#include "tests/unit/testing.h"

enum { SPECTRA = 1000, CHANNELS = 9, BASELINES = 6 };
static uint8_t input[SPECTRA * 3 * CHANNELS * 2];
static int64_t output[CHANNELS][BASELINES][2];

static struct xengine_shape correlate(const char *pattern, int bits)
{
    struct xengine_shape shape = {.antennas = 3, .channels = CHANNELS, .spectra = SPECTRA, .bits = bits};
    xengine_simulate(&shape, pattern, 1, 0, input);
    xengine_reference(&shape, input, 0, CHANNELS, &output[0][0][0]);
    return shape;
}

static void assert_uniform(const char *pattern, int bits, int64_t elsewhere, int64_t in_channel_7)
{
    correlate(pattern, bits);
    for (int channel = 0; channel < CHANNELS; channel++)
        for (int baseline = 0; baseline < BASELINES; baseline++) {
            assert_int_equal(output[channel][baseline][0], channel == 7 ? in_channel_7 : elsewhere);
            assert_int_equal(output[channel][baseline][1], 0);
        }
}

static void plain_patterns_have_closed_forms(void **state)
{
    (void)state;
    for (int bits = 4; bits <= 8; bits += 4) {
        int64_t lowest_power = (bits == 4 ? 128 : 32768) * SPECTRA;
        assert_uniform("constant", bits, SPECTRA, SPECTRA);
        assert_uniform("impulse", bits, 25, 25);
        assert_uniform("tone", bits, 0, 25 * SPECTRA);
        assert_uniform("minimum", bits, lowest_power, lowest_power);
    }
}

static void the_second_antenna_is_conjugated(void **state)
{
    (void)state;
    const uint8_t nibbles[] = {0x12, 0x3C, 0x87}, bytes[] = {1, 2, 3, 0xFC, 0xF8, 7}; /* 1+2i, 3-4i, -8+7i */
    const int64_t expected[] = {5, 0, -5, 10, 6, -23, 25, 0, -52, 11, 113, 0};
    int64_t actual[12];
    xengine_reference(&(struct xengine_shape){.antennas = 3, .channels = 1, .spectra = 1, .bits = 4}, nibbles,
                      0, 1, actual);
    assert_memory_equal(actual, expected, sizeof expected);
    xengine_reference(&(struct xengine_shape){.antennas = 3, .channels = 1, .spectra = 1, .bits = 8}, bytes,
                      0, 1, actual);
    assert_memory_equal(actual, expected, sizeof expected);
}

static void sums_pass_32_bits(void **state)
{
    (void)state;
    static uint8_t lowest[2 * 200000];
    int64_t power[2];
    memset(lowest, 0x80, sizeof lowest);
    xengine_reference(&(struct xengine_shape){.antennas = 1, .channels = 1, .spectra = 200000, .bits = 8},
                      lowest, 0, 1, power);
    assert_int_equal(power[0], 6553600000);
}

static void only_the_first_two_antennas_are_correlated(void **state)
{
    (void)state;
    correlate("correlated", 4);
    for (int channel = 0; channel < CHANNELS; channel++) {
        assert_memory_equal(output[channel][1], output[channel][0], sizeof output[0][0]);
        assert_true(llabs(output[channel][2][0]) < output[channel][0][0] / 8);
    }
}

static void noise_has_its_power_and_avoids_the_lowest_code(void **state)
{
    (void)state;
    struct xengine_shape shape = correlate("noise", 4);
    double power = 0;
    for (int channel = 0; channel < CHANNELS; channel++)
        power += (double)output[channel][0][0] / (2 * SPECTRA * CHANNELS);
    assert_true(fabs(power - (2.5 * 2.5 + 1.0 / 12)) < 0.3);
    for (int64_t i = 0; i < SPECTRA * xengine_spectrum_bytes(&shape); i++)
        assert_true(input[i] >> 4 != 8 && (input[i] & 15) != 8);
}

static void the_quantiser_rounds_half_to_even_and_clips(void **state)
{
    (void)state;
    const double values[] = {0.5, 1.5, 2.5, -0.5, -1.5, 6.5, 7.6, -9};
    const int expected[] = {0, 2, 2, 0, -2, 6, 7, -7};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        assert_int_equal(xengine_quantise(values[i], 4), expected[i]);
}

static int count_disagreements(const struct xengine_shape *shape, const uint64_t *projection)
{
    int count = 0;
    for (int row = 0; row < CHANNELS * 3; row++)
        count += !xengine_projection_agrees(shape, &output[0][0][0], 5, projection, row / 3, row % 3);
    return count;
}

static void the_projection_sees_any_one_wrong_value(void **state)
{
    (void)state;
    struct random random = {.key = 3};
    for (int bits = 4; bits <= 8; bits += 4) {
        struct xengine_shape shape = correlate("full-range", bits);
        uint64_t projection[CHANNELS * 3 * 2];
        assert_true(xengine_project_input(&shape, input, 5, projection));
        assert_int_equal(count_disagreements(&shape, projection), 0);
        for (int i = 0; i < CHANNELS * BASELINES * 2; i++) {
            int64_t *value = &output[i / 2 / BASELINES][i / 2 % BASELINES][i % 2],
                    error = 1ll << random_below(&random, 41);
            *value += error;
            assert_true(count_disagreements(&shape, projection) > 0);
            *value -= error;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_patterns_have_closed_forms),
        cmocka_unit_test(the_second_antenna_is_conjugated),
        cmocka_unit_test(sums_pass_32_bits),
        cmocka_unit_test(only_the_first_two_antennas_are_correlated),
        cmocka_unit_test(noise_has_its_power_and_avoids_the_lowest_code),
        cmocka_unit_test(the_quantiser_rounds_half_to_even_and_clips),
        cmocka_unit_test(the_projection_sees_any_one_wrong_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
