#include "harness/library/engine.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/library/calls.h"
#include "harness/library/resident.h"
#include "harness/workloads/xengine.h"

enum { HOST_BLOCK_BYTES = 2 << 20, DEVICE_BLOCK_BYTES = 8 << 20, BLOCK_MAX_BYTES = 512 << 20 };
enum { INPUT_TO_OUTPUT = 16, SPECTRA_MULTIPLE = 128, THREAD_BYTES = 1 << 20 };

/* Spectra collect in a job's input until it is full. */
struct intake {
    struct job *job;
    int64_t spectra;
};

struct xengine {
    struct choice choice;
    struct choice_request request; /* to choose again, for device memory */
    char *variant, *db_path;       /* the request's */
    struct xengine_shape block;
    struct intake host, device;
    int64_t *sums, pushed_spectra;
    bool has_sums; /* else their memory holds nothing */
    struct error failure;
    char description[1024];
};

_Thread_local struct error latest;
pthread_mutex_t creation = PTHREAD_MUTEX_INITIALIZER;

int status_of_call(bool ok)
{
    return ok ? XENGINE_OK : latest.kind == ERROR_INPUT ? XENGINE_BAD_ARGUMENT : XENGINE_SYSTEM;
}

bool engine_check(int status, struct error *error)
{
    if (status != XENGINE_OK)
        *error = latest;
    return status == XENGINE_OK;
}

const char *xengine_error(void)
{
    return latest.message;
}

const char *xengine_describe(const xengine *engine)
{
    return engine ? engine->description : "";
}

int64_t engine_block_spectra(const struct xengine_shape *shape, bool is_on_host)
{
    int64_t output_bytes = xengine_output_values(shape) * (int64_t)sizeof(int64_t);
    int64_t block_bytes = max_i64(is_on_host ? HOST_BLOCK_BYTES : DEVICE_BLOCK_BYTES,
                                  INPUT_TO_OUTPUT * min_i64(output_bytes, BLOCK_MAX_BYTES / INPUT_TO_OUTPUT));
    int64_t spectra = max_i64(1, block_bytes / xengine_spectrum_bytes(shape));
    return spectra < SPECTRA_MULTIPLE ? spectra : spectra / SPECTRA_MULTIPLE * SPECTRA_MULTIPLE;
}

static bool start(xengine *engine, struct error *error)
{
    const struct choice *choice = &engine->choice;
    engine->block = xengine_shape_of(&choice->point.shape);
    engine->request.workload = &xengine_workload;
    text_format(engine->description, sizeof engine->description, "%s%s%s on %s, %s",
                choice->point.variant->name, choice->point.params.count ? " " : "",
                values_describe(&choice->point.params).text, choice->device.id, choice->device.name);
    engine->sums = allocate((size_t)xengine_output_values(&engine->block), sizeof(int64_t), error);
    engine->host.job = engine->sums ? job_create(&choice->point, &choice->device, error) : NULL;
    return engine->host.job != NULL;
}

xengine *engine_create_chosen(const struct choice *choice, struct error *error)
{
    xengine *engine = allocate(1, sizeof *engine, error);
    if (!engine)
        return NULL;
    engine->choice = *choice;
    pthread_mutex_lock(&creation);
    bool ok = start(engine, error);
    pthread_mutex_unlock(&creation);
    if (!ok)
        xengine_destroy(engine);
    return ok ? engine : NULL;
}

static bool keep_text(char **kept, const char *text)
{
    free(*kept);
    *kept = strdup(text);
    return *kept || FAIL_MEMORY(&latest);
}

static bool read_option(xengine *engine, const char *option, struct values *shape)
{
    char name[VALUE_NAME_BYTES];
    const char *equals = strchr(option, '=');
    int64_t number;
    if (!equals)
        return FAIL(&latest, ERROR_INPUT, "the option \"%s\" has no value; give NAME=VALUE", option);
    text_copy(name, (size_t)min_i64(equals - option + 1, sizeof name), option);
    if (text_equal(name, "variant") || text_equal(name, "db"))
        return keep_text(text_equal(name, "db") ? &engine->db_path : &engine->variant, equals + 1);
    if (!text_to_integer(equals + 1, &number) || engine->request.params.count == VALUES_MAX)
        return FAIL(&latest, ERROR_INPUT, "the option \"%s\" is unknown, or its value is no whole number",
                    option);
    values_set(text_equal(name, "spectra") ? shape : &engine->request.params, name, number);
    return true;
}

static bool choose(xengine *engine, struct values given, const char *device, const char *const *options)
{
    struct choice_request *request = &engine->request;
    struct footprint footprint;
    for (; options && *options; options++)
        if (!read_option(engine, *options, &given))
            return false;
    bool has_length = values_find(&given, "spectra");
    if (!has_length)
        values_set(&given, "spectra", 1);
    if (!workload_complete_shape(&xengine_workload, &given, &request->shape, &latest) ||
        !xengine_workload.measure(&request->shape, &footprint, &latest))
        return false;
    struct xengine_shape shape = xengine_shape_of(&request->shape);
    if (!has_length)
        values_set(&request->shape, "spectra", engine_block_spectra(&shape, false));
    request->workload = &xengine_workload;
    request->variant = engine->variant;
    request->db_path = engine->db_path;
    request->device_id = device;
    return choose_point(request, &engine->choice, &latest) && start(engine, &latest);
}

int xengine_create(xengine **engine, int64_t inputs, int64_t channels, int bits, const char *device,
                   const char *const *options)
{
    if (!engine)
        return status_of_call(
            FAIL(&latest, ERROR_INPUT, "there is no place for the handle; give its address"));
    struct values shape = {3, {{"antennas", inputs}, {"channels", channels}, {"bits", bits}}};
    *engine = allocate(1, sizeof **engine, &latest);
    pthread_mutex_lock(&creation);
    bool ok = *engine && choose(*engine, shape, device, options);
    pthread_mutex_unlock(&creation);
    if (!ok) {
        xengine_destroy(*engine);
        *engine = NULL;
    }
    return status_of_call(ok);
}

void xengine_destroy(xengine *engine)
{
    if (!engine)
        return;
    pthread_mutex_lock(&creation);
    job_destroy(engine->host.job);
    job_destroy(engine->device.job);
    pthread_mutex_unlock(&creation);
    free(engine->sums);
    free(engine->variant);
    free(engine->db_path);
    free(engine);
}

static bool is_usable(const xengine *engine)
{
    if (!engine)
        return FAIL(&latest, ERROR_INPUT, "the handle is NULL; make one with xengine_create");
    if (engine->failure.kind != ERROR_NONE)
        latest = engine->failure;
    return engine->failure.kind == ERROR_NONE;
}

static bool check_push(const xengine *engine, const void *samples, int64_t spectra)
{
    return is_usable(engine) &&
           ((spectra >= 0 && (samples || spectra == 0)) ||
            FAIL(&latest, ERROR_INPUT, "the samples are NULL or their count, %" PRId64 ", is negative",
                 spectra));
}

static void copy_threaded(void *to, const void *from, int64_t size_bytes)
{
#pragma omp parallel for if (size_bytes > THREAD_BYTES)
    for (int64_t at = 0; at < size_bytes; at += THREAD_BYTES)
        memcpy((char *)to + at, (const char *)from + at, (size_t)min_i64(THREAD_BYTES, size_bytes - at));
}

static void add_result(xengine *engine, const int64_t *result)
{
    int64_t count = xengine_output_values(&engine->block), *sums = engine->sums;
    if (engine->has_sums) {
#pragma omp parallel for simd if (parallel : count * 8 > THREAD_BYTES)
        for (int64_t i = 0; i < count; i++)
            sums[i] += result[i];
    } else {
        copy_threaded(sums, result, count * (int64_t)sizeof *sums);
    }
    engine->has_sums = true;
}

/* Zeros add nothing, so they fill a block that is not full. */
static bool flush(xengine *engine, struct intake *intake)
{
    if (intake->spectra == 0)
        return true;
    struct job *job = intake->job;
    int64_t used_bytes = intake->spectra * xengine_spectrum_bytes(&engine->block);
    bool is_on_host = intake == &engine->host;
    intake->spectra = 0;
    if (is_on_host)
        memset(job->inputs[0].data + used_bytes, 0, (size_t)(job->inputs[0].size_bytes - used_bytes));
    if (is_on_host ? !job_run(job, &engine->failure) : !resident_run(job, used_bytes, &engine->failure)) {
        engine->failure.kind = ERROR_SYSTEM;
        return is_usable(engine);
    }
    add_result(engine, job->runner->outputs[0]);
    return true;
}

static bool push(xengine *engine, struct intake *intake, const uint8_t *samples, int64_t spectra)
{
    int64_t spectrum_bytes = xengine_spectrum_bytes(&engine->block);
    while (spectra > 0) {
        int64_t count = min_i64(spectra, engine->block.spectra - intake->spectra);
        int64_t offset = intake->spectra * spectrum_bytes;
        if (intake == &engine->device) {
            if (!resident_put(intake->job, offset, samples, count * spectrum_bytes, &latest))
                return false;
        } else if (samples != intake->job->inputs[0].data + offset) {
            copy_threaded(intake->job->inputs[0].data + offset, samples, count * spectrum_bytes);
        } else if (count < spectra) {
            return FAIL(&latest, ERROR_INPUT,
                        "the lent buffer has room for %" PRId64 " spectra, not %" PRId64, count, spectra);
        }
        engine->pushed_spectra += count;
        intake->spectra += count;
        samples += count * spectrum_bytes;
        spectra -= count;
        if (intake->spectra == engine->block.spectra && !flush(engine, intake))
            return false;
    }
    return true;
}

int xengine_push(xengine *engine, const void *samples, int64_t spectra)
{
    return status_of_call(check_push(engine, samples, spectra) &&
                          push(engine, &engine->host, samples, spectra));
}

int xengine_buffer(xengine *engine, void **samples, int64_t *spectra)
{
    if (!is_usable(engine))
        return status_of_call(false);
    if (!samples || !spectra)
        return status_of_call(
            FAIL(&latest, ERROR_INPUT, "there is no place for the buffer or its size; give both"));
    *samples =
        engine->host.job->inputs[0].data + engine->host.spectra * xengine_spectrum_bytes(&engine->block);
    *spectra = engine->block.spectra - engine->host.spectra;
    return XENGINE_OK;
}

static bool start_resident(xengine *engine)
{
    struct choice choice;
    struct choice_request request = engine->request;
    if (engine->choice.device.backend != BACKEND_CUDA)
        return FAIL(&latest, ERROR_INPUT, "%s cannot take device memory; use xengine_push, or a CUDA device",
                    engine->choice.device.id);
    request.shape = engine->choice.point.shape;
    request.device_id = engine->choice.device.id;
    request.needs_resident = true;
    pthread_mutex_lock(&creation);
    if (choose_point(&request, &choice, &latest))
        engine->device.job = resident_create(&choice.point, &choice.device, &latest);
    pthread_mutex_unlock(&creation);
    return engine->device.job != NULL;
}

int xengine_push_device(xengine *engine, const void *samples, int64_t spectra)
{
    if (engine && engine->choice.device.backend == BACKEND_CPU)
        return xengine_push(engine, samples, spectra);
    return status_of_call(check_push(engine, samples, spectra) &&
                          (engine->device.job || start_resident(engine)) &&
                          push(engine, &engine->device, samples, spectra));
}

int xengine_read(xengine *engine, int64_t *visibilities, int64_t count, int64_t *spectra)
{
    if (!is_usable(engine))
        return status_of_call(false);
    if (!visibilities || count != xengine_output_values(&engine->block))
        return status_of_call(FAIL(&latest, ERROR_INPUT,
                                   "the visibilities need room for exactly %" PRId64 " values",
                                   xengine_output_values(&engine->block)));
    if (!flush(engine, &engine->host) || !flush(engine, &engine->device))
        return status_of_call(false);
    if (engine->has_sums)
        copy_threaded(visibilities, engine->sums, count * (int64_t)sizeof *visibilities);
    else
        memset(visibilities, 0, (size_t)count * sizeof *visibilities);
    if (spectra)
        *spectra = engine->pushed_spectra;
    engine->has_sums = false;
    engine->pushed_spectra = 0;
    return XENGINE_OK;
}
