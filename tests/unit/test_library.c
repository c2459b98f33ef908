/* libxengine against the reference. $TEST_DEVICE names the device; the default is the host. */
#include <pthread.h>
#include <string.h>

#include "harness/base/random.h"
#include "harness/base/text.h"
#include "harness/device/device.h"
#include "harness/include/xengine.h"
#include "reference/xengine_relayout.h"
#include "reference/xengine_samples.h"
#include "tests/unit/testing.h"

#define NO_LOG "db=/nonexistent/log.db"
static const char *const OPTIONS[] = {"spectra=500", NO_LOG, NULL};
enum { PIECE_SPECTRA = 700, SHIFT_MAX = 16, STREAMS = 2 };

static const char *device_id(void)
{
    const char *id = getenv("TEST_DEVICE");
    return id ? id : "cpu";
}

static bool is_on(const char *backend)
{
    return text_starts_with(device_id(), backend);
}

/* OpenCL on the host takes seconds to compile each shape, so tests/long has some of them. */
static bool is_hurried(void)
{
    return is_on("opencl") && !getenv("TEST_LONG");
}

/* A program with a handle, some samples, their right answer, and memory of each kind. */
struct caller {
    struct xengine_shape shape;
    xengine *engine;
    struct random random;
    int64_t spectrum_bytes, output_bytes;
    uint8_t *samples; /* in the default layout */
    uint8_t *pageable, *pinned;
    void *expected, *got;
    struct device *device;
    struct buffer inputs[STREAMS], output;
    bool is_right;
};

static void *zeros(int64_t size_bytes)
{
    void *memory = calloc(1, (size_t)size_bytes);
    require(memory);
    return memory;
}

static struct xengine_shape plain(struct xengine_shape shape, int64_t spectra)
{
    return (struct xengine_shape){
        .antennas = shape.antennas, .channels = shape.channels, .spectra = spectra, .bits = shape.bits};
}

/* The answer for `times` times `spectra` spectra from `first` on. */
static void expect(const struct caller *caller, int64_t first, int64_t spectra, int64_t times, void *expected)
{
    struct xengine_shape shape = plain(caller->shape, spectra);
    int64_t *upper = zeros(xengine_output_bytes(&shape));
    xengine_reference(&shape, caller->samples + first * caller->spectrum_bytes, 0, shape.channels, upper);
    for (int64_t i = 0; i < xengine_output_values(&shape); i++)
        upper[i] *= times;
    xengine_reorder(&caller->shape, upper, expected);
    free(upper);
}

static void lay_out(const struct caller *caller, int64_t first, int64_t spectra, uint8_t *to)
{
    struct xengine_shape shape = plain(caller->shape, spectra);
    xengine_relayout(&shape, caller->samples + first * caller->spectrum_bytes, caller->shape.layout, to);
}

static struct caller *caller_on(const char *id, struct xengine_shape shape, const char *option,
                                const char *other)
{
    struct caller *caller = zeros(sizeof *caller);
    struct xengine_shape whole = plain(shape, shape.spectra);
    char layout[64];
    text_format(layout, sizeof layout, "layout=%s", xengine_layout_names[shape.layout]);
    const char *options[] = {NO_LOG,
                             layout,
                             shape.order ? "order=xgpu" : "order=upper",
                             shape.has_narrow_sums ? "sum_bits=32" : "sum_bits=64",
                             option,
                             other,
                             NULL};
    if (xengine_create(&caller->engine, shape.antennas, shape.channels, shape.bits, id, options) !=
        XENGINE_OK)
        fail_msg("%s", xengine_error());
    caller->shape = shape;
    caller->random.key = (uint64_t)shape.antennas;
    caller->spectrum_bytes = xengine_spectrum_bytes(&shape);
    caller->output_bytes = xengine_visibility_bytes(caller->engine);
    assert_int_equal(caller->output_bytes, xengine_output_bytes(&shape));
    int64_t input_bytes = shape.spectra * caller->spectrum_bytes + SHIFT_MAX;
    caller->samples = zeros(input_bytes);
    caller->pageable = zeros(input_bytes);
    caller->expected = zeros(caller->output_bytes);
    caller->got = zeros(caller->output_bytes);
    xengine_simulate(&whole, "full-range", 1, 0, caller->samples);
    expect(caller, 0, shape.spectra, 1, caller->expected);

    struct error error;
    struct device_info info;
    require(device_find(device_id(), 0, &info, &error) && (caller->device = device_create(&info, &error)));
    for (int i = 0; i < STREAMS; i++)
        require(device_allocate(caller->device, input_bytes, &caller->inputs[i], &error));
    require(device_allocate(caller->device, caller->output_bytes + SHIFT_MAX, &caller->output, &error));
    return caller;
}

static struct caller *caller_create(struct xengine_shape shape, const char *option, const char *other)
{
    struct caller *caller = caller_on(device_id(), shape, option, other);
    int64_t size_bytes = max_i64(caller->inputs[0].size_bytes, caller->output_bytes);
    require(xengine_allocate(caller->engine, size_bytes, (void **)&caller->pinned) == XENGINE_OK);
    return caller;
}

static void caller_destroy(struct caller *caller)
{
    xengine_destroy(caller->engine);
    for (int i = 0; i < STREAMS; i++)
        device_free(caller->device, &caller->inputs[i]);
    device_free(caller->device, &caller->output);
    device_destroy(caller->device);
    free(caller->samples);
    free(caller->pageable);
    free(caller->expected);
    free(caller->got);
    free(caller);
}

static bool takes_device_memory(const struct caller *caller)
{
    return !is_on("opencl") && !strstr(xengine_describe(caller->engine), "hybrid");
}

/* Queues the copy of some samples to the device, and gives their address there. */
static uint8_t *upload(struct caller *caller, int64_t first, int64_t spectra, int stream, int64_t shift)
{
    lay_out(caller, first, spectra, caller->pageable);
    device_upload(caller->device, stream, &caller->inputs[stream], shift, caller->pageable,
                  spectra * caller->spectrum_bytes);
    return (uint8_t *)device_pointer(&caller->inputs[stream]) + shift;
}

static bool download(struct caller *caller, int stream, int64_t shift)
{
    device_download(caller->device, stream, caller->got, &caller->output, shift, caller->output_bytes);
    return device_finish(caller->device, &(struct error){0});
}

static bool got_expected(const struct caller *caller)
{
    return memcmp(caller->got, caller->expected, (size_t)caller->output_bytes) == 0;
}

enum way { PAGEABLE, PINNED, LENT, DEVICE, DEVICE_BY_MISTAKE, STREAM, WAYS };

/* It spoils the memory as soon as it may, and gives how many spectra it pushed, or -1. */
static int64_t push_some(struct caller *caller, enum way way, int64_t first, int64_t count)
{
    int64_t shift = random_below(&caller->random, 2) * random_below(&caller->random, SHIFT_MAX), room = count;
    int stream = (int)random_below(&caller->random, STREAMS), status;
    if (way >= DEVICE) {
        const uint8_t *samples = upload(caller, first, count, stream, shift);
        if (way != STREAM && !device_finish(caller->device, &(struct error){0}))
            return -1;
        status = way == STREAM
                     ? xengine_push_async(caller->engine, samples, count,
                                          device_native_stream(caller->device, stream))
                     : (way == DEVICE ? xengine_push_device : xengine_push)(caller->engine, samples, count);
        device_fill(caller->device, stream, &caller->inputs[stream], shift, count * caller->spectrum_bytes,
                    0x77);
        return status == XENGINE_OK ? count : -1;
    }
    void *samples = (way == PINNED ? caller->pinned : caller->pageable) + shift;
    if (way == LENT && xengine_buffer(caller->engine, &samples, &room) != XENGINE_OK)
        return -1;
    count = min_i64(count, room);
    lay_out(caller, first, count, samples);
    status = xengine_push(caller->engine, samples, count);
    memset(samples, 0x77, (size_t)(count * caller->spectrum_bytes));
    return status == XENGINE_OK ? count : -1;
}

static bool read_by(struct caller *caller, enum way way, int64_t *spectra)
{
    if (way == STREAM)
        return xengine_read_async(caller->engine, (char *)device_pointer(&caller->output) + 3,
                                  caller->output_bytes, spectra,
                                  device_native_stream(caller->device, 1)) == XENGINE_OK &&
               download(caller, 1, 3);
    void *to = way == PINNED ? caller->pinned : caller->got;
    int status = xengine_read_bytes(caller->engine, to, caller->output_bytes, spectra);
    memmove(caller->got, to, (size_t)caller->output_bytes);
    return status == XENGINE_OK;
}

/* Pushes in pieces of random lengths, in each way at random. It asserts nothing, because cmocka's failures
 * cannot cross threads. The last sum is of nothing. */
static void *mix_calls(void *argument)
{
    struct caller *caller = argument;
    const enum way reads[] = {PAGEABLE, PINNED, takes_device_memory(caller) ? STREAM : PAGEABLE};
    int64_t spectra, all = caller->shape.spectra;
    bool ok = true;
    for (size_t round = 0; ok && round < COUNT_OF(reads); round++) {
        for (int64_t done = 0, count; ok && done < all; done += count) {
            enum way way =
                (enum way)random_below(&caller->random, takes_device_memory(caller) ? WAYS : DEVICE);
            int64_t longest = round == 0 ? all : random_below(&caller->random, 2) ? PIECE_SPECTRA : 20;
            count = push_some(caller, way, done, min_i64(random_below(&caller->random, longest), all - done));
            ok = count >= 0;
        }
        ok = ok && read_by(caller, reads[round], &spectra) && spectra == all && got_expected(caller);
    }
    memset(caller->expected, 0, (size_t)caller->output_bytes);
    caller->is_right = ok && read_by(caller, PAGEABLE, &spectra) && spectra == 0 && got_expected(caller);
    if (!caller->is_right)
        print_error("%d inputs, layout %d, %s: %s\n", (int)caller->shape.antennas, caller->shape.layout,
                    xengine_describe(caller->engine), xengine_error());
    return NULL;
}

static void check_mix(struct xengine_shape shape, const char *option, const char *other)
{
    struct caller *caller = caller_create(shape, option, other);
    mix_calls(caller);
    assert_true(caller->is_right);
    caller_destroy(caller);
}

static const struct xengine_shape SMALL = {.antennas = 3, .channels = 64, .spectra = 4001, .bits = 4},
                                  ODD = {.antennas = 7, .channels = 13, .spectra = 2503, .bits = 8},
                                  WIDE = {.antennas = 40, .channels = 16, .spectra = 901, .bits = 4};

static void handles_work_side_by_side(void **state)
{
    (void)state;
    struct caller *callers[] = {caller_create(SMALL, NULL, NULL), caller_create(SMALL, "spectra=500", NULL),
                                caller_create(ODD, "spectra=500", NULL),
                                caller_create(WIDE, "spectra=500", NULL)};
    pthread_t threads[COUNT_OF(callers)];
    for (size_t i = 0; i < COUNT_OF(callers); i++)
        require(pthread_create(&threads[i], NULL, mix_calls, callers[i]) == 0);
    for (size_t i = 0; i < COUNT_OF(callers); i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        assert_true(callers[i]->is_right);
        caller_destroy(callers[i]);
    }
}

static void variants_that_only_overwrite_are_summed_too(void **state)
{
    (void)state;
    check_mix(SMALL, is_on("cpu") ? "variant=reference" : "variant=v0.6", "spectra=500");
    if (!is_on("cpu"))
        check_mix(SMALL, "variant=hybrid", "spectra=500");
}

/* It is longer than both blocks and the pinned ring, and its sums pass 2^31. */
static void a_long_push_is_exact_from_any_memory(void **state)
{
    (void)state;
    enum { TIMES = 200 };
    struct caller *caller = caller_create(ODD, NULL, NULL);
    int64_t each_bytes = ODD.spectra * caller->spectrum_bytes;
    uint8_t *memories[2] = {zeros(TIMES * each_bytes)};
    require(xengine_allocate(caller->engine, TIMES * each_bytes, (void **)&memories[1]) == XENGINE_OK);
    expect(caller, 0, ODD.spectra, TIMES, caller->expected);
    assert_true(*(int64_t *)caller->expected > INT32_MAX);
    for (size_t i = 0; i < COUNT_OF(memories); i++) {
        for (int n = 0; n < TIMES; n++)
            memcpy(memories[i] + n * each_bytes, caller->samples, (size_t)each_bytes);
        assert_int_equal(xengine_push(caller->engine, memories[i], TIMES * ODD.spectra), XENGINE_OK);
        memset(memories[i] + (TIMES - 1) * each_bytes, 0, (size_t)each_bytes);
        assert_true(read_by(caller, PAGEABLE, NULL) && got_expected(caller));
    }
    free(memories[0]);
    caller_destroy(caller);
}

/* Its visibilities are longer than the pinned ring. */
static void the_most_negative_samples_are_exact_in_a_large_result(void **state)
{
    (void)state;
    if (is_hurried())
        skip();
    enum { INPUTS = 40, CHANNELS = 2700, SPECTRA = 5, VALUES = CHANNELS * INPUTS * (INPUTS + 1) };
    uint8_t *samples = zeros(2ll * INPUTS * CHANNELS * SPECTRA);
    int64_t *sums = zeros(8ll * VALUES);
    for (int bits = 4; bits <= 8; bits += 4) {
        xengine *engine;
        memset(samples, bits == 4 ? 0x88 : 0x80, 2ul * INPUTS * CHANNELS * SPECTRA);
        require(xengine_create(&engine, INPUTS, CHANNELS, bits, device_id(),
                               (const char *[]){NO_LOG, "spectra=4", NULL}) == XENGINE_OK);
        require(xengine_push(engine, samples, SPECTRA) == XENGINE_OK &&
                xengine_read(engine, sums, VALUES, NULL) == XENGINE_OK);
        for (int i = 0; i < VALUES; i++)
            require(sums[i] == (i % 2 ? 0 : SPECTRA << (2 * bits - 1)));
        xengine_destroy(engine);
    }
    free(samples);
    free(sums);
}

/* One that was pushed before is untouched by it. */
static void check_in_place(struct xengine_shape shape, const char *option)
{
    struct caller *caller = caller_create(shape, option, NULL);
    void *output = device_pointer(&caller->output);
    assert_int_equal(push_some(caller, PAGEABLE, 0, 9), 9);
    for (int n = 0; n < 4; n++) {
        int stream = n % STREAMS;
        int64_t spectra = n == 3 ? 0 : shape.spectra - n;
        device_fill(caller->device, stream, &caller->output, 0, caller->output_bytes, 0x77);
        assert_int_equal(xengine_correlate_async(caller->engine, upload(caller, 0, spectra, stream, n / 2),
                                                 spectra, output, caller->output_bytes,
                                                 device_native_stream(caller->device, stream)),
                         XENGINE_OK);
        expect(caller, 0, spectra, 1, caller->expected);
        assert_true(download(caller, stream, 0) && got_expected(caller));
    }
    expect(caller, 0, 9, 1, caller->expected);
    assert_true(read_by(caller, PAGEABLE, NULL) && got_expected(caller));
    caller_destroy(caller);
}

static void an_integration_is_correlated_in_place(void **state)
{
    (void)state;
    if (is_on("opencl"))
        skip();
    check_in_place(ODD, NULL);
    check_in_place(WIDE, "spectra=500");
}

static void check_queue(struct xengine_shape shape, const char *option)
{
    enum { COUNT = 24, DEPTH = 5 };
    struct caller *caller = caller_create(shape, option, NULL);
    int64_t each = shape.spectra / COUNT;
    uint8_t *outputs = zeros(COUNT * caller->output_bytes);
    for (int64_t n = 0; n < COUNT + DEPTH; n++) {
        if (n < COUNT) {
            uint8_t *samples =
                (n % 2 ? caller->pinned : caller->pageable) + n * each * caller->spectrum_bytes;
            lay_out(caller, n * each, each - n % 3, samples);
            assert_int_equal(xengine_submit(caller->engine, samples, each - n % 3,
                                            outputs + n * caller->output_bytes, caller->output_bytes),
                             XENGINE_OK);
        }
        int64_t oldest = n - DEPTH;
        void *output;
        if (oldest < 0)
            continue;
        while (n == COUNT && xengine_ready(caller->engine) < DEPTH)
            sched_yield();
        assert_int_equal(xengine_wait(caller->engine, &output), XENGINE_OK);
        assert_ptr_equal(output, outputs + oldest * caller->output_bytes);
        expect(caller, oldest * each, each - oldest % 3, 1, caller->expected);
        assert_memory_equal(output, caller->expected, caller->output_bytes);
    }
    assert_int_equal(xengine_ready(caller->engine), 0);
    assert_int_equal(xengine_wait(caller->engine, NULL), XENGINE_BAD_ARGUMENT);
    for (int64_t n = 0; n < COUNT; n++) /* to be dropped */
        xengine_submit(caller->engine, caller->pinned, each, outputs + n * caller->output_bytes,
                       caller->output_bytes);
    caller_destroy(caller);
    free(outputs);
}

static void the_queue_delivers_each_integration_in_order(void **state)
{
    (void)state;
    check_queue(ODD, NULL);
    if (!is_on("cpu"))
        check_queue(SMALL, "variant=hybrid");
}

/* Pushes longer than `spectra` are cut in time, which is across the rows of a layout whose slowest axis is
 * another. */
static void every_layout_and_form_is_exact(void **state)
{
    (void)state;
    for (int layout = 1; xengine_layout_names[layout]; layout++) {
        if (is_hurried() && layout != LAYOUT_CHANNEL_INPUT_TIME_POL)
            continue;
        struct xengine_shape shape = {.antennas = 6,
                                      .channels = 5,
                                      .spectra = 1201,
                                      .bits = layout % 2 ? 4 : 8,
                                      .layout = (enum xengine_layout)layout,
                                      .order = (enum xengine_order)(layout / 2 % 2),
                                      .has_narrow_sums = layout > 2};
        check_mix(shape, layout == LAYOUT_INPUT_CHANNEL_TIME ? NULL : "spectra=500", NULL);
        if (layout != LAYOUT_CHANNEL_INPUT_TIME_POL)
            continue;
        check_queue(shape, NULL);
        check_mix(shape, is_on("cpu") ? "variant=reference" : "variant=hybrid", NULL);
        if (!is_on("opencl"))
            check_in_place(shape, "spectra=500");
    }
}

static void two_inputs_stay_on_the_host_until_the_samples_are_on_a_card(void **state)
{
    (void)state;
    struct xengine_shape shape = {.antennas = 2, .channels = 64, .spectra = 30000, .bits = 4};
    struct caller *caller = caller_on("auto", shape, NULL, NULL);
    assert_int_equal(push_some(caller, PAGEABLE, 0, 20000), 20000);
    assert_int_equal(push_some(caller, LENT, 20000, 7), 7);
    assert_non_null(strstr(xengine_describe(caller->engine), " on cpu"));
    assert_int_equal(push_some(caller, is_on("cuda") ? DEVICE : PAGEABLE, 20007, 9993), 9993);
    assert_non_null(strstr(xengine_describe(caller->engine), is_on("cuda") ? " on cuda" : " on cpu"));
    int64_t spectra;
    assert_true(read_by(caller, PAGEABLE, &spectra) && spectra == shape.spectra && got_expected(caller));
    caller_destroy(caller);
}

static void expect_bad(int status, const char *cause)
{
    assert_int_equal(status, XENGINE_BAD_ARGUMENT);
    assert_non_null(strstr(xengine_error(), cause));
}

static void wrong_memory_is_refused_and_nothing_is_lost(void **state)
{
    (void)state;
    struct caller *caller = caller_create(SMALL, NULL, NULL);
    xengine *engine = caller->engine, *host;
    int64_t size_bytes = caller->output_bytes, room;
    void *lent, *input = device_pointer(&caller->inputs[0]), *output = device_pointer(&caller->output);
    assert_int_equal(push_some(caller, PAGEABLE, 0, SMALL.spectra), SMALL.spectra);
    require(xengine_buffer(engine, &lent, &room) == XENGINE_OK);
    expect_bad(xengine_push(engine, lent, room + 1), "has room for");
    expect_bad(xengine_push(engine, caller->pageable, INT64_MAX / 100), "overflow");
    expect_bad(xengine_read_bytes(engine, caller->got, size_bytes - 8, NULL), "exactly 6144 bytes");
    expect_bad(xengine_submit(engine, caller->pageable, 1, NULL, size_bytes), "exactly 6144 bytes");
    expect_bad(xengine_allocate(engine, -1, &lent), "size");
    if (!is_on("cpu")) {
        const char *cause =
            is_on("cuda") ? "neither in CUDA device memory nor pinned" : "cannot take device memory";
        expect_bad(xengine_push_device(engine, caller->pageable, 1), cause);
        expect_bad(xengine_push_async(engine, caller->pageable, 1, NULL), cause);
        expect_bad(xengine_read_async(engine, caller->got, size_bytes, NULL, NULL), cause);
    }
    if (!is_on("opencl"))
        expect_bad(xengine_correlate_async(engine, input, 1, (char *)output + 2, size_bytes, NULL),
                   "not aligned");
    if (is_on("cuda")) {
        expect_bad(xengine_push_device(engine, input, 2 * SMALL.spectra), "has room for");
        expect_bad(xengine_correlate_async(engine, input, 1, caller->pinned, size_bytes, NULL),
                   "are not on cuda");
        expect_bad(xengine_submit(engine, input, 1, caller->got, size_bytes), "the queue takes host memory");
        require(xengine_create(&host, 3, 64, 4, "cpu", OPTIONS) == XENGINE_OK);
        expect_bad(xengine_push(host, input, 1), "out of the reach of cpu");
        xengine_destroy(host);
    }
    assert_true(read_by(caller, PAGEABLE, NULL) && got_expected(caller));
    caller_destroy(caller);
}

static void errors_are_values(void **state)
{
    (void)state;
    xengine *engine;
    int64_t sums[2];
    expect_bad(xengine_create(&engine, 0, 1, 4, "cpu", NULL), "antennas is 0");
    expect_bad(xengine_create(&engine, 1, 1, 5, "cpu", NULL), "4 or 8");
    expect_bad(xengine_create(&engine, 1, 1, 4, "gpu", NULL), "unknown device");
    expect_bad(xengine_create(&engine, 1, 1, 4, "cpu", (const char *[]){"fast", NULL}), "NAME=VALUE");
    expect_bad(xengine_create(&engine, 1, 1, 4, "cpu", (const char *[]){"variant=v9", NULL}), "v9");
    assert_int_equal(xengine_create(&engine, 1, 1, 4, "cuda:99", OPTIONS), XENGINE_SYSTEM);
    assert_null(engine);
    expect_bad(xengine_create(&engine, 1, 1, 4, "cpu", (const char *[]){"layout=time", NULL}),
               "time,channel,input");
    require(xengine_create(&engine, 1, 1, 4, "cpu", (const char *[]){"sum_bits=32", NO_LOG, NULL}) ==
            XENGINE_OK);
    expect_bad(xengine_read(engine, sums, 2, NULL), "int32_t");
    xengine_destroy(engine);
    expect_bad(xengine_push(NULL, "", 1), "NULL");
    require(xengine_create(&engine, 1, 1, 4, "cpu", OPTIONS) == XENGINE_OK);
    assert_non_null(strstr(xengine_error(), "handle is NULL"));
    assert_non_null(strstr(xengine_describe(engine), " on cpu"));
    assert_int_equal(xengine_push(engine, "\x34", 1), XENGINE_OK);
    expect_bad(xengine_push(engine, "", -1), "negative");
    expect_bad(xengine_read(engine, sums, 1, NULL), "exactly 2");
    assert_int_equal(xengine_read(engine, sums, 2, NULL), XENGINE_OK);
    assert_int_equal(sums[0], 25);
    xengine_destroy(engine);
}

/* An argument is a pattern for the names of the tests to run. */
int main(int count, char **words)
{
    if (count > 1)
        cmocka_set_test_filter(words[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handles_work_side_by_side),
        cmocka_unit_test(variants_that_only_overwrite_are_summed_too),
        cmocka_unit_test(a_long_push_is_exact_from_any_memory),
        cmocka_unit_test(the_most_negative_samples_are_exact_in_a_large_result),
        cmocka_unit_test(an_integration_is_correlated_in_place),
        cmocka_unit_test(the_queue_delivers_each_integration_in_order),
        cmocka_unit_test(every_layout_and_form_is_exact),
        cmocka_unit_test(two_inputs_stay_on_the_host_until_the_samples_are_on_a_card),
        cmocka_unit_test(wrong_memory_is_refused_and_nothing_is_lost),
        cmocka_unit_test(errors_are_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
