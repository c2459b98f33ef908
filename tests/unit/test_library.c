/* libxengine against the reference. $TEST_DEVICE names the device; the default is the host. */
#include <pthread.h>
#include <string.h>

#include "harness/base/random.h"
#include "harness/device/device.h"
#include "harness/include/xengine.h"
#include "reference/xengine_samples.h"
#include "tests/unit/testing.h"

static const char *const OPTIONS[] = {"spectra=500", "db=/nonexistent/log.db", NULL};

static const char *device_id(void)
{
    const char *id = getenv("TEST_DEVICE");
    return id ? id : "cpu";
}

struct trial {
    struct xengine_shape shape;
    uint8_t *samples;
    const uint8_t *device_samples; /* or NULL */
    bool is_right;
};

/* Pushes in pieces of random lengths, in each way at random. */
static bool push_all(xengine *engine, const struct trial *trial, struct random *random)
{
    int64_t spectrum_bytes = xengine_spectrum_bytes(&trial->shape);
    int status = XENGINE_OK;
    for (int64_t done = 0, count; status == XENGINE_OK && done < trial->shape.spectra; done += count) {
        int64_t way = random_below(random, trial->device_samples ? 4 : 2), offset = done * spectrum_bytes,
                room;
        void *samples = trial->samples + offset;
        count = min_i64(random_below(random, 700), trial->shape.spectra - done);
        if (way == 1 && xengine_buffer(engine, &samples, &room) == XENGINE_OK) {
            count = min_i64(count, room);
            memcpy(samples, trial->samples + offset, (size_t)(count * spectrum_bytes));
        }
        status = way < 2 ? xengine_push(engine, samples, count)
                         : xengine_push_device(engine, trial->device_samples + offset, count);
    }
    return status == XENGINE_OK;
}

/* It asserts nothing, because cmocka's failures cannot cross threads. The last sum is of nothing. */
static void *run_trial(void *argument)
{
    struct trial *trial = argument;
    const struct xengine_shape *shape = &trial->shape;
    struct random random = {.key = (uint64_t)shape->antennas};
    int64_t count = xengine_output_values(shape), spectra;
    int64_t *got = calloc((size_t)count, sizeof *got), *expected = calloc((size_t)count, sizeof *expected);
    xengine *engine = NULL;
    bool ok = got && expected &&
              xengine_create(&engine, shape->antennas, shape->channels, shape->bits, device_id(), OPTIONS) ==
                  XENGINE_OK;
    if (ok)
        xengine_reference(shape, trial->samples, 0, shape->channels, expected);
    for (int round = 0; ok && round < 2; round++)
        ok = push_all(engine, trial, &random) && xengine_read(engine, got, count, &spectra) == XENGINE_OK &&
             spectra == shape->spectra && memcmp(got, expected, (size_t)count * sizeof *got) == 0;
    trial->is_right =
        ok && xengine_read(engine, got, count, &spectra) == XENGINE_OK && spectra == 0 && got[0] == 0;
    if (!trial->is_right)
        print_error("%d inputs: %s\n", (int)shape->antennas, xengine_error());
    xengine_destroy(engine);
    free(got);
    free(expected);
    return NULL;
}

static struct trial make_trial(struct xengine_shape shape)
{
    struct trial trial = {.shape = shape,
                          .samples = malloc((size_t)(shape.spectra * xengine_spectrum_bytes(&shape)))};
    require(trial.samples);
    xengine_simulate(&shape, "full-range", 1, 0, trial.samples);
    return trial;
}

static const struct xengine_shape SHAPES[] = {{3, 64, 4001, 4}, {7, 13, 2503, 8}, {40, 16, 1801, 4}};

static void handles_work_side_by_side(void **state)
{
    (void)state;
    struct trial trials[COUNT_OF(SHAPES)];
    pthread_t threads[COUNT_OF(SHAPES)];
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++) {
        trials[i] = make_trial(SHAPES[i]);
        require(pthread_create(&threads[i], NULL, run_trial, &trials[i]) == 0);
    }
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++) {
        pthread_join(threads[i], NULL);
        free(trials[i].samples);
    }
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++)
        assert_true(trials[i].is_right);
}

static void device_memory_can_be_pushed(void **state)
{
    (void)state;
    struct error error;
    struct device_info info;
    require(device_find(device_id(), 0, &info, &error));
    struct device *device = device_create(&info, &error);
    require(device);
    for (size_t i = 0; info.backend != BACKEND_OPENCL && i < COUNT_OF(SHAPES); i++) {
        struct trial trial = make_trial(SHAPES[i]);
        struct buffer buffer;
        require(device_allocate(device, trial.shape.spectra * xengine_spectrum_bytes(&trial.shape), &buffer,
                                &error));
        device_upload(device, 0, &buffer, 0, trial.samples, buffer.size_bytes);
        require(device_finish(device, &error));
        trial.device_samples = buffer.inner;
        if (info.backend == BACKEND_CUDA)
            memcpy(&trial.device_samples, &buffer.address, sizeof buffer.address);
        run_trial(&trial);
        device_free(device, &buffer);
        free(trial.samples);
        assert_true(trial.is_right);
    }
    xengine *engine;
    require(xengine_create(&engine, 3, 64, 4, device_id(), OPTIONS) == XENGINE_OK);
    assert_int_equal(xengine_push_device(engine, (uint8_t[192]){0}, 1),
                     info.backend == BACKEND_CPU ? XENGINE_OK : XENGINE_BAD_ARGUMENT);
    xengine_destroy(engine);
    device_destroy(device);
}

static void expect_bad(int status, const char *cause)
{
    assert_int_equal(status, XENGINE_BAD_ARGUMENT);
    assert_non_null(strstr(xengine_error(), cause));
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handles_work_side_by_side),
        cmocka_unit_test(device_memory_can_be_pushed),
        cmocka_unit_test(errors_are_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
