/* The choice of a job's variant, from the log or the shipped defaults. */
#include <unistd.h>

#include "harness/library/choose.h"
#include "harness/plan/source.h"
#include "harness/store/records.h"
#include "harness/store/status.h"
#include "harness/workloads/xengine.h"
#include "tests/unit/testing.h"

static char db_path[] = "/tmp/harness-choose-XXXXXX";

static struct values shape_of(int64_t antennas, int64_t spectra)
{
    return xengine_shape_values(
        &(struct xengine_shape){.antennas = antennas, .channels = 64, .spectra = spectra, .bits = 4});
}

/* Logs a point at block size 128 on opencl:0, after setting one member if `key` is given. */
static void log_shape(const char *name, struct values shape, double median_ms, const char *key, cJSON *value)
{
    struct error error;
    struct device_info device;
    struct point point = {
        .variant = variant_find(&xengine_workload, name, &error), .shape = shape, .pattern = "noise"};
    require(point.variant && device_find("opencl:0", 0, &device, &error));
    point.params = variant_defaults(point.variant);
    values_set(&point.params, "block_size", 128);
    cJSON *record = status_record(STATUS_OK, NULL);
    point_to_json(&point, record);
    cJSON_AddStringToObject(record, "device", device.name);
    cJSON_AddStringToObject(record, "backend", "opencl");
    cJSON_AddStringToObject(record, "source_hash", source_hash(point.variant->file).text);
    cJSON_AddStringToObject(record, "uid", digest_unique().text);
    cJSON_AddNumberToObject(record, "median_ms", median_ms);
    if (key)
        json_set(record, key, value);
    struct store *store = store_open(db_path, STORE_WRITE, &error);
    struct record_writer *writer = store ? record_writer_create(store, "measurement", &error) : NULL;
    assert_true(writer && record_write(writer, record, NULL, &error));
    record_writer_destroy(writer);
    store_close(store);
    cJSON_Delete(record);
}

static void log_point(const char *name, int64_t spectra, double median_ms, const char *key, const char *text)
{
    log_shape(name, shape_of(3, spectra), median_ms, key, key ? cJSON_CreateString(text) : NULL);
}

static bool is_resident; /* of the requests */

static void assert_choice(const char *device_id, struct values shape, const char *name, bool is_from_log)
{
    struct error error;
    struct choice choice;
    require(choose_point(&(struct choice_request){.workload = &xengine_workload,
                                                  .shape = shape,
                                                  .device_id = device_id,
                                                  .db_path = db_path,
                                                  .is_resident = is_resident},
                         &choice, &error));
    assert_string_equal(choice.point.variant->name, name);
    assert_int_equal(choice.is_from_log, is_from_log);
    assert_true(!is_from_log || values_get(&choice.point.params, "block_size") == 128);
}

static void the_log_overrules_the_defaults_only_with_current_verified_points(void **state)
{
    (void)state;
    assert_choice("opencl:0", shape_of(3, 1000), "v0.7", false);
    assert_choice("cpu", shape_of(3, 1000), "cpu", false);

    log_point("v0.1", 1000, 0.001, "source_hash", "old");
    log_point("v0.2", 1000, 0.001, "status", "wrong");
    log_point("v0.3", 1000, 0.001, "device", "another card");
    assert_choice("opencl:0", shape_of(3, 1000), "v0.7", false);

    log_point("v0.4", 1000, 2, NULL, NULL);
    log_point("v0.5", 1000, 1, NULL, NULL);
    log_point("v0.6", 1000000, 1, NULL, NULL);
    assert_choice("opencl:0", shape_of(3, 2000), "v0.5", true);
    assert_choice("opencl:0", shape_of(3, 500000), "v0.6", true);
    assert_choice("opencl:0", shape_of(4, 1000), "v0.7", false);
    assert_choice("cpu", shape_of(3, 1000), "cpu", false);
}

static void a_caller_that_moves_the_data_itself_gets_the_fastest_kernels(void **state)
{
    (void)state;
    struct values shape = shape_of(5, 1000), stream = shape;
    values_set(&stream, "integrations", 500);
    log_shape("v0.8", stream, 1, NULL, NULL);
    log_shape("hybrid", shape, 0.001, NULL, NULL);
    assert_choice("opencl:0", shape, "hybrid", true);
    is_resident = true;
    assert_choice("opencl:0", shape, "v0.7", false);

    log_shape("v0.6", shape, 1, "resident_ms", cJSON_CreateNumber(0.5));
    log_shape("v0.7", shape, 2, "resident_ms", cJSON_CreateNumber(0.1));
    assert_choice("opencl:0", shape, "v0.7", true);
    is_resident = false;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_log_overrules_the_defaults_only_with_current_verified_points),
        cmocka_unit_test(a_caller_that_moves_the_data_itself_gets_the_fastest_kernels)};
    int file = mkstemp(db_path);
    if (file < 0)
        return 1;
    close(file);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(db_path);
    return failures;
}
