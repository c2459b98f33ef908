/* The X-engine's layouts and output forms, against C's own arrays and closed forms. */
#include <string.h>

#include "harness/base/random.h"
#include "reference/xengine_projection.h"
#include "reference/xengine_relayout.h"
#include "reference/xengine_samples.h"
#include "tests/unit/testing.h"

enum { LAYOUTS = LAYOUT_INPUT_CHANNEL_TIME_POL + 1 };

static void each_layout_has_the_axes_of_its_name(void **state)
{
    (void)state;
    enum { T = 5, I = 6, C = 7 };
    static union {
        uint8_t bytes[T * I * C];
        uint8_t tic[T][I][C], tci[T][C][I], cit[C][I][T], ict[I][C][T], citp[C][I / 2][T][2],
            ictp[I / 2][C][T][2];
    } array;
    static const char *const names[] = {"time,input,channel",     "time,channel,input",
                                        "channel,input,time",     "input,channel,time",
                                        "channel,input,time,pol", "input,channel,time,pol"};
    for (int n = 0; n < T * I * C; n++) {
        int t = n % T, i = n / T % I, c = n / T / I;
        const uint8_t *places[] = {&array.tic[t][i][c],
                                   &array.tci[t][c][i],
                                   &array.cit[c][i][t],
                                   &array.ict[i][c][t],
                                   &array.citp[c][i / 2][t][i % 2],
                                   &array.ictp[i / 2][c][t][i % 2]};
        for (int layout = 0; layout < LAYOUTS; layout++) {
            struct xengine_shape shape = {I, C, T, 4, .layout = (enum xengine_layout)layout};
            assert_string_equal(xengine_layout_names[layout], names[layout]);
            assert_int_equal(xengine_sample_index(&shape, t, i, c), places[layout] - array.bytes);
        }
    }
}

static void assert_same_samples(const struct xengine_shape *shape, const uint8_t *input,
                                const struct xengine_shape *other_shape, const uint8_t *other)
{
    for (int64_t n = 0; n < shape->spectra * shape->antennas * shape->channels; n++) {
        int64_t t = n % shape->spectra, i = n / shape->spectra % shape->antennas,
                c = n / shape->spectra / shape->antennas;
        struct xengine_sample a = xengine_sample_at(shape, input, t, i, c),
                              b = xengine_sample_at(other_shape, other, t, i, c);
        if (a.re != b.re || a.im != b.im)
            fail_msg("sample %d of %s differs in %s", (int)n, xengine_layout_names[shape->layout],
                     xengine_layout_names[other_shape->layout]);
    }
}

static void the_simulator_and_a_relayout_keep_every_sample(void **state)
{
    (void)state;
    static const int64_t sides[] = {1, 2, 3, 4, 8, 16, 18, 35, 70};
    struct random random = {.key = 1};
    for (int n = 0; n < 20 * LAYOUTS * LAYOUTS; n++) {
        struct xengine_shape from = {.bits = random_below(&random, 2) ? 4 : 8,
                                     .layout = (enum xengine_layout)(n % LAYOUTS)};
        from.antennas = sides[random_below(&random, COUNT_OF(sides))];
        from.channels = sides[random_below(&random, COUNT_OF(sides))];
        from.spectra = sides[random_below(&random, COUNT_OF(sides))];
        struct xengine_shape to = from;
        to.layout = (enum xengine_layout)(n / LAYOUTS % LAYOUTS);
        if (xengine_interleaves_pols(&from) || xengine_interleaves_pols(&to))
            to.antennas = from.antennas += from.antennas % 2;
        size_t size_bytes = (size_t)(from.spectra * xengine_spectrum_bytes(&from));
        uint8_t *input = malloc(size_bytes), *copied = malloc(size_bytes), *simulated = malloc(size_bytes);
        require(input && copied && simulated);
        const char *pattern = n % 5 ? "full-range" : "tone";
        xengine_simulate(&from, pattern, 1, 3, input);
        xengine_simulate(&to, pattern, 1, 3, simulated);
        xengine_relayout(&from, input, to.layout, copied);
        assert_same_samples(&from, input, &to, copied);
        assert_memory_equal(simulated, copied, size_bytes);
        free(input);
        free(copied);
        free(simulated);
    }
}

/* xGPU's TRIANGULAR_ORDER has station pairs (0,0), (1,0), (1,1), each as XX, XY, YX, YY, and conjugates the
 * second station. With x_k = 1 + (k + 1) i, V(a,b) = 1 + (a + 1)(b + 1) + (a - b) i. */
static void xgpu_order_is_the_lower_triangle_of_stations(void **state)
{
    (void)state;
    static const uint8_t input[] = {0x11, 0x12, 0x13, 0x14};
    static const int32_t expected[][2] = {{2, 0}, {3, -1}, {3, 1},  {5, 0},   {4, 2},  {7, 1},
                                          {5, 3}, {9, 2},  {10, 0}, {13, -1}, {13, 1}, {17, 0}};
    const struct xengine_shape shape = {4, 1, 1, 4, .order = ORDER_XGPU, .has_narrow_sums = true};
    int64_t upper[10][2];
    int32_t output[COUNT_OF(expected)][2];
    assert_int_equal(xengine_output_bytes(&shape), sizeof expected);
    xengine_reference(&shape, input, 0, 1, upper[0]);
    xengine_reorder(&shape, upper[0], output);
    assert_memory_equal(output, expected, sizeof expected);
}

static void narrow_sums_stop_just_short_of_overflow(void **state)
{
    (void)state;
    for (int bits = 4; bits <= 8; bits += 4) {
        int64_t lowest = -(1 << (bits - 1)),
                most = xengine_spectra_max(&(struct xengine_shape){.bits = bits, .has_narrow_sums = true});
        assert_true(2 * lowest * lowest * most <= INT32_MAX);
        assert_true(2 * lowest * lowest * (most + 1) > INT32_MAX);
    }
}

static bool projection_agrees(const struct xengine_shape *shape, const void *output,
                              const uint64_t *projection)
{
    bool agrees = true;
    for (int64_t row = 0; row < shape->channels * shape->antennas; row++)
        agrees &= xengine_projection_agrees(shape, output, 1, projection, row / shape->antennas,
                                            row % shape->antennas);
    return agrees;
}

static void the_projection_sees_a_wrong_value_in_every_form(void **state)
{
    (void)state;
    enum { ANTENNAS = 4, CHANNELS = 17, SPECTRA = 601 };
    static uint8_t input[ANTENNAS * CHANNELS * SPECTRA * 2];
    static int64_t upper[CHANNELS * ANTENNAS * ANTENNAS * 2], output[COUNT_OF(upper)];
    static uint64_t projection[CHANNELS * ANTENNAS * 2];
    for (int layout = 0; layout < LAYOUTS; layout++) {
        struct xengine_shape shape = {ANTENNAS,
                                      CHANNELS,
                                      SPECTRA,
                                      layout % 3 ? 4 : 8,
                                      (enum xengine_layout)layout,
                                      (enum xengine_order)(layout % 2),
                                      layout / 2 % 2};
        xengine_simulate(&shape, "full-range", 1, 0, input);
        xengine_reference(&shape, input, 0, CHANNELS, upper);
        xengine_reorder(&shape, upper, output);
        assert_true(xengine_project_input(&shape, input, 1, projection));
        assert_true(projection_agrees(&shape, output, projection));
        for (int64_t at = 0; at < xengine_output_bytes(&shape); at += 4) {
            ((uint8_t *)output)[at] ^= 1;
            assert_false(projection_agrees(&shape, output, projection));
            ((uint8_t *)output)[at] ^= 1;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_layout_has_the_axes_of_its_name),
        cmocka_unit_test(the_simulator_and_a_relayout_keep_every_sample),
        cmocka_unit_test(xgpu_order_is_the_lower_triangle_of_stations),
        cmocka_unit_test(narrow_sums_stop_just_short_of_overflow),
        cmocka_unit_test(the_projection_sees_a_wrong_value_in_every_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
