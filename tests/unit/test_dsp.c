/* The blocks' arithmetic, their streams, and their C interface. */
#include <complex.h>
#include <float.h>
#include <string.h>

#include "harness/base/random.h"
#include "harness/base/text.h"
#include "harness/include/xengine.h"
#include "reference/dsp.h"
#include "tests/unit/testing.h"
#include "variants/dsp/chain.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void series_are_as_good_as_a_float(void **state)
{
    (void)state;
    for (int n = -20000; n <= 20000; n++) {
        double turns = n / 40000.0, radius = pow(10, n % 30);
        struct phasor unit = phasor_of(turns);
        assert_true(cabs(unit.re + I * unit.im - cexp(I * 2 * M_PI * turns)) < 2e-10);
        float re = (float)(radius * unit.re), im = (float)(radius * unit.im),
              value = powf(10, (float)n / 530 - 3);
        double angle = im == 0 && re < 0 ? M_PI : atan2((double)im, (double)re),
               decades = log10((double)fmaxf(value, FLT_MIN));
        assert_true(fabs(angle_of(re, im) - angle) <= fabs(angle) * (FLT_EPSILON / 2 + 1e-9));
        assert_true(fabs(decades_of(value) - decades) <= fabs(decades) * 3 * FLT_EPSILON);
    }
    assert_true(angle_of(-0.0, -0.0) == 0 && angle_of(-0.0, 0.0) == 0);
    assert_true(isnan(angle_of(NAN, 1)) && isnan(angle_of(1, NAN)));
    assert_true(fabsf(10 * decades_of(0) + 379.2978f) < 1e-4f && decades_of(INFINITY) == INFINITY &&
                decades_of(1) == 0);
    assert_true(decades_of(-1) == decades_of(0) && isnan(decades_of(NAN)));
}

static void a_source_is_pure_after_ten_billion_samples(void **state)
{
    (void)state;
    enum { COUNT = 4096 };
    static cf tone[COUNT];
    xengine_block *block;
    int64_t written;
    require(xengine_block_create(&block, "signal_source",
                                 WORDS("samp_rate=2400001", "freq=-123457", "start=1e10"),
                                 "cpu") == XENGINE_OK);
    assert_int_equal(xengine_block_process(block, NULL, COUNT, (void *[]){tone}, COUNT, &written),
                     XENGINE_OK);
    assert_int_equal(written, COUNT);
    for (int64_t n = 0; n < COUNT; n++) {
        double turns = (double)((10000000000 + n) * 123457 % 2400001) / 2400001;
        assert_true(cabs(tone[n].x + I * tone[n].y - cexp(-I * 2 * M_PI * turns)) < 6e-8);
    }
    xengine_block_destroy(block);
}

enum { SAMPLES_MAX = 3000, ROOM = 16384 };

static struct block *create(const char *name, const char *const *words)
{
    struct error error;
    int count = 0;
    while (words[count])
        count++;
    struct block *block = block_create(name, words, count, NULL, &error);
    require(block);
    return block;
}

static struct block *random_block(struct random random)
{
    char first[4096], second[64];
    const char *type = random_below(&random, 2) ? "type=float" : "type=complex";
    bool coin = random_below(&random, 2), other_coin = random_below(&random, 2);
    switch (random_below(&random, 6)) {
    case 0:
        return create(coin ? "quadrature_demod" : "multiply_conjugate", WORDS(NULL));
    case 1:
        text_format(first, sizeof first, "streams=%d", 1 + (int)random_below(&random, 70));
        return create("costas", WORDS("loop_bw=0.05", coin ? "order=2" : "order=4", first));
    case 2:
        text_format(first, sizeof first, "size=%d", 2 + (int)random_below(&random, 130));
        return create(coin ? "fft_forward" : "fft_reverse",
                      WORDS(first, "window=hamming", other_coin ? "shift=1" : "shift=0"));
    default:
        text_format(second, sizeof second, "decimation=%d",
                    1 + (int)random_below(&random, 1 << random_below(&random, 7)));
        text_copy(first, sizeof first, "values=0.1,-0.2");
        for (int64_t n = random_below(&random, 1 << random_below(&random, 8)); n > 0; n--)
            text_append(first, sizeof first, ",%de-2,0.03", (int)random_below(&random, 19) - 9);
        return create(coin ? "fir_filter" : "fft_filter",
                      WORDS(first, second, type, other_coin ? "taps=complex" : "taps=float"));
    }
}

/* Pushes of random lengths up to `most`. It takes the block, and returns the floats that came out. */
static int64_t stream(struct chain *chain, struct block *block, const char *device,
                      float inputs[2][2 * SAMPLES_MAX], int64_t count, int64_t most, float *out)
{
    struct error error;
    struct random random = {.key = (uint64_t)most};
    int64_t in_parts = sample_bytes(block->input_type) / 4, out_parts = sample_bytes(block->output_type) / 4,
            made = 0;
    require(chain && chain_add_series(chain, &block, 1, device, &error) &&
            chain_start(chain, 1 + most / 2, &error));
    for (int64_t done = 0, step, written; done < count; done += step, made += written * out_parts) {
        step = min_i64(count - done, random_below(&random, most + 1));
        require(chain_push(chain, (const void *[]){inputs[0] + done * in_parts, inputs[1] + done * in_parts},
                           step, done + step == count, (void *[]){out + made}, &written, &error));
        assert_true(written <= step + chain->slack);
    }
    return made;
}

static void assert_near(const float *got, const float *right, int64_t count, float share)
{
    float peak = 1;
    for (int64_t n = 0; n < count; n++)
        peak = fmaxf(peak, fabsf(right[n]));
    for (int64_t n = 0; n < count; n++)
        assert_true(fabsf(got[n] - right[n]) <= share * peak);
}

static float inputs[2][2 * SAMPLES_MAX], right[ROOM], whole[ROOM], cut[ROOM];

static void solve(const struct block *block, uint64_t seed, int64_t count)
{
    dsp_generate(block, seed, (void *[]){inputs[0], inputs[1]}, count);
    require(dsp_reference(block, (const void *[]){inputs[0], inputs[1]}, (void *[]){right}, count));
}

static void random_streams_are_right_however_they_are_cut(void **state)
{
    (void)state;
    struct error error;
    for (uint64_t seed = 0; seed < 120; seed++) {
        struct random random = {.key = ~seed};
        struct block *block = random_block((struct random){.key = seed});
        int64_t count = block->frame * (1 + random_below(&random, SAMPLES_MAX / block->frame));
        int64_t floats = divide_up(count, block->decimation) * sample_bytes(block->output_type) / 4;
        solve(block, seed, count);
        struct chain *first = chain_create(NULL, &error), *second = chain_create(NULL, &error);
        assert_int_equal(stream(first, block, "cpu", inputs, count, 1 << 16, whole), floats);
        assert_int_equal(stream(second, random_block((struct random){.key = seed}), "cpu", inputs, count,
                                2 << random_below(&random, 10), cut),
                         floats);
        assert_near(whole, right, floats, 5e-6f);
        assert_memory_equal(whole, cut, (size_t)floats * 4);
        chain_destroy(first);
        chain_destroy(second);
    }
}

static void a_device_without_double_warns_and_works_in_float(void **state)
{
    (void)state;
    struct error error;
    struct device_info info;
    require(device_find("opencl:0", 0, &info, &error));
    info.has_double = false;
    struct device *device = device_create(&info, &error);
    struct chain *chain = chain_create(device, &error);
    struct block *block = create("quadrature_demod", WORDS(NULL));
    solve(block, 1, SAMPLES_MAX);
    assert_int_equal(stream(chain, block, "opencl:0", inputs, SAMPLES_MAX, 700, cut), SAMPLES_MAX);
    assert_near(cut, right, SAMPLES_MAX, 1e-6f);
    assert_non_null(strstr(chain->warning, "no double precision"));
    assert_non_null(strstr(chain->links[0]->stage.kernels[0].source, "#define HAS_DOUBLE 0"));
    chain_destroy(chain);
    device_destroy(device);
}

static void the_interface_holds_frames_back_and_starts_again(void **state)
{
    (void)state;
    xengine_block *block;
    void *out;
    int64_t written;
    const void *ones[] = {(const cf[]){{1, 0}, {1, 0}, {1, 0}}};
    require(xengine_block_create(&block, "fft_forward", WORDS("size=4"), "cpu") == XENGINE_OK);
    assert_int_equal(xengine_block_input_type(block, 0), XENGINE_COMPLEX);
    assert_int_equal(xengine_block_output_type(block, 1), XENGINE_NO_PORT);
    assert_int_equal(xengine_block_slack(block), 3);
    assert_string_equal(xengine_block_describe(block), "fft_forward on cpu");
    require(xengine_block_allocate(block, 6 * sizeof(cf), &out) == XENGINE_OK);
    assert_int_equal(xengine_block_process(block, ones, 3, &out, 5, &written), XENGINE_BAD_ARGUMENT);
    assert_int_equal(xengine_block_process(block, NULL, 3, &out, 6, &written), XENGINE_BAD_ARGUMENT);
    assert_int_equal(xengine_block_process(block, ones, 3, &out, 6, &written), XENGINE_OK);
    assert_int_equal(written, 0);
    assert_int_equal(xengine_block_finish(block, &out, 6, &written), XENGINE_BAD_ARGUMENT);
    assert_non_null(strstr(xengine_error(), "partial frame"));
    for (int n = 0; n < 2; n++)
        assert_int_equal(xengine_block_process(block, ones, 2, &out, 6, &written), XENGINE_OK);
    assert_int_equal(written, 4);
    assert_near(out, (const float[8]){4}, 8, 0);
    assert_int_equal(xengine_block_finish(block, &out, 6, &written), XENGINE_OK);
    xengine_block_destroy(block);

    assert_int_equal(xengine_block_create(&block, "log10", WORDS("base=2"), NULL), XENGINE_BAD_ARGUMENT);
    assert_null(block);
    assert_non_null(strstr(xengine_error(), "unknown key \"base\""));
    assert_int_equal(xengine_block_process(NULL, NULL, 0, NULL, 0, NULL), XENGINE_BAD_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(series_are_as_good_as_a_float),
        cmocka_unit_test(a_source_is_pure_after_ten_billion_samples),
        cmocka_unit_test(random_streams_are_right_however_they_are_cut),
        cmocka_unit_test(a_device_without_double_warns_and_works_in_float),
        cmocka_unit_test(the_interface_holds_frames_back_and_starts_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
