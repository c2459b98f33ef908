/* Verifies and times the points of a user's kernel. Each run, timed or not, starts from the same arguments.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/clock.h"
#include "harness/measure/arrays.h"
#include "harness/measure/resources.h"
#include "harness/measure/timing.h"

static const double IDLE_MS = 50;     /* after this long a device is warmed up again */
static const double QUEUED_MS = 4;    /* of runs at a time while energy is measured, to keep the card busy */
static const double CHECKING_MS = 25; /* for further checked launches of any point */

struct trial {
    struct arrays arrays;
    struct values shape;
    uint64_t seed;
    struct device *host; /* for a reference or a checker in C */
    char doubt[256];
    double last_run_ms;
};

static bool fits(const struct measurement *measurement)
{
    const struct trial *trial = measurement->problem;
    const struct point *point = &measurement->request->point;
    return trial->arrays.spec == spec_of(point->variant) && trial->arrays.device == measurement->on->device &&
           values_equal(&trial->shape, &point->shape) && trial->seed == point->seed;
}

/* The reference or the checker, allocated. */
static struct runner *build_helper(struct measurement *measurement, const struct spec_program *program,
                                   struct error *error)
{
    struct trial *trial = measurement->problem;
    struct device_info host;
    if (program->backend == BACKEND_CPU && !trial->host && device_find("cpu", 0, &host, error))
        trial->host = device_create(&host, error);
    struct device *device = program->backend == BACKEND_CPU ? trial->host : measurement->on->device;
    measurement->listener("compile");
    struct plan *plan =
        device ? spec_plan(&measurement->request->point, program, device_describe(device), error) : NULL;
    struct runner *runner = plan ? runner_create(device, plan, error) : NULL;
    if (runner && resources_check(runner, error) && runner_allocate(runner, NULL, error))
        return runner;
    runner_destroy(runner);
    return NULL;
}

static bool run_reference(struct measurement *measurement, struct arrays *arrays, struct error *error)
{
    struct verifier verifier = {.runner = build_helper(measurement, &arrays->spec->reference, error),
                                .window = &measurement->on->window};
    measurement->listener(PHASE_REFERENCE_KERNEL);
    bool ok = verifier.runner && verify_prepare(&verifier, error) &&
              arrays_place(arrays, verifier.runner, error) &&
              runner_run(verifier.runner, (struct run_mode){0}, NULL, error) &&
              arrays_fetch(arrays, verifier.runner, false, error) && verify_memory(&verifier, error);
    runner_destroy(verifier.runner);
    measurement->listener("reference");
    return (ok && arrays_adopt_results(arrays, error)) ||
           FAIL(error, ERROR_INPUT, "%s: the reference kernel failed: %s", arrays->spec->path,
                error->message);
}

static bool make_trial(struct measurement *measurement, struct error *error)
{
    const struct point *point = &measurement->request->point;
    const struct spec *spec = spec_of(point->variant);
    struct trial *trial = measurement->problem = allocate(1, sizeof *trial, error);
    if (!trial || !arrays_make(&trial->arrays, point, measurement->on->device, error) ||
        (spec->reference.launch_count && !run_reference(measurement, &trial->arrays, error)))
        return false;
    trial->shape = point->shape;
    trial->seed = point->seed;
    arrays_doubt(&trial->arrays, trial->doubt, sizeof trial->doubt);
    return true;
}

static bool gives_work(const struct spec *spec)
{
    return spec->bytes.expression || spec->operations.expression;
}

static bool prepare(struct measurement *measurement, struct error *error)
{
    const struct spec *spec = spec_of(measurement->request->point.variant);
    struct open_device *on = measurement->on;
    if (!measurement->problem && !make_trial(measurement, error))
        return false;
    measurement->listener("ceilings");
    return !gives_work(spec) || measurement->request->sample_seconds == 0 ||
           ceilings_measure(&on->ceilings, on->device,
                            spec->operations.expression ? spec->operation_type : OPERATIONS_OTHER, error);
}

static void release(void *problem)
{
    struct trial *trial = problem;
    arrays_release(&trial->arrays);
    device_destroy(trial->host);
    free(trial);
}

struct restoring {
    const struct arrays *arrays;
    const struct runner *runner;
    enum sparing sparing;
};

static bool restore(struct runner *restorer, void *state, struct error *error)
{
    (void)restorer, (void)error;
    const struct restoring *restoring = state;
    arrays_restore(restoring->arrays, restoring->runner, restoring->sparing);
    return true;
}

static bool make_restorer(struct measurement *measurement, const struct arrays *arrays, struct error *error)
{
    struct plan *plan = plan_create(device_describe(measurement->on->device), error);
    if (!plan)
        return false;
    struct restoring *restoring = plan_state(plan, sizeof *restoring, NULL);
    if (restoring) /* filling an output would push the inputs out of a warm cache */
        *restoring = (struct restoring){arrays, measurement->verifier.runner,
                                        measurement->request->method.cache == CACHE_WARM ? SPARE_POISONED
                                                                                         : SPARE_NONE};
    plan_call(plan, restore);
    measurement->mode.restorer = runner_create(measurement->on->device, plan, error);
    return measurement->mode.restorer != NULL;
}

/* It has buffers of its own, which get the inputs and the point's results. */
static bool run_checker(struct measurement *measurement, const struct arrays *arrays, struct error *error)
{
    struct runner *checker = measurement->checker;
    int32_t faults = 0;
    arrays_restore(arrays, checker, SPARE_NONE);
    for (int i = 0; i < arrays->spec->argument_count; i++)
        if (arrays->spec->arguments[i].is_inspected)
            device_upload(checker->device, 0, arrays_buffer(arrays, checker, i), 0,
                          arrays->items[i].result.data, arrays->items[i].result.size_bytes);
    if (!runner_run(checker, (struct run_mode){0}, NULL, error))
        return FAIL(error, ERROR_INPUT, "the checking kernel failed: %s", error->message);
    device_download(checker->device, 0, &faults, &checker->buffers[checker->plan->buffer_count - 1], 0,
                    sizeof faults);
    return device_finish(checker->device, error) &&
           (faults == 0 || FAIL(error, ERROR_WRONG, "%s counts %d fault%s",
                                arrays->spec->checker.launches->entry, faults, faults == 1 ? "" : "s"));
}

static bool check_results(struct measurement *measurement, const struct arrays *arrays, struct error *error)
{
    bool is_first = measurement->checked_launches++ == 0;
    if (arrays_fetch(arrays, measurement->verifier.runner, is_first, error) &&
        arrays_compare(arrays, error) && (!measurement->checker || run_checker(measurement, arrays, error)))
        return true;
    if (!is_first)
        error_prefix(error, "when repeated");
    return false;
}

static bool check_launch(struct measurement *measurement, const struct arrays *arrays, struct error *error)
{
    measurement->listener("verify");
    arrays_restore(arrays, measurement->verifier.runner, SPARE_NONE);
    return runner_run(measurement->verifier.runner, (struct run_mode){0}, NULL, error) &&
           check_results(measurement, arrays, error);
}

/* An output that is as it was may have been written with those very values, so it is tried with others. */
static bool check_is_written(struct runner *runner, const struct arrays *arrays, int index,
                             struct error *error)
{
    const struct host_memory *result = &arrays->items[index].result;
    const struct buffer *buffer = arrays_buffer(arrays, runner, index);
    uint8_t other = arrays->items[index].initial.data[0] ^ 0x3C;
    arrays_restore(arrays, runner, SPARE_NONE);
    device_fill(runner->device, 0, buffer, 0, buffer->size_bytes, other);
    if (!runner_run(runner, (struct run_mode){0}, NULL, error))
        return false;
    device_download(runner->device, 0, result->data, buffer, 0, buffer->size_bytes);
    return device_finish(runner->device, error) &&
           (result->data[0] != other ||
            memcmp(result->data, result->data + 1, (size_t)result->size_bytes - 1) != 0 ||
            FAIL(error, ERROR_WRONG,
                 "it never writes %s, which is WriteOnly; if that is only room to work in, give it "
                 "\"Output\": 0",
                 arrays->spec->arguments[index].name));
}

/* A vector with no "AccessType" that the launch left alone is an input. */
static void describe_verification(cJSON *record, const struct arrays *arrays)
{
    const char *verification = "full";
    cJSON *unchecked = cJSON_CreateArray();
    for (int i = 0; i < arrays->spec->argument_count; i++) {
        const struct spec_argument *argument = &arrays->spec->arguments[i];
        if (argument->is_compared ? argument->tolerance.is_of_sums
                                  : argument->is_inspected && argument->is_output)
            verification = argument->is_inspected ? "kernel" : "sum";
        else if (!argument->is_compared && argument->is_output && arrays->items[i].result.data &&
                 (json_member(argument->item, "AccessType") || !array_is_unchanged(&arrays->items[i])))
            cJSON_AddItemToArray(unchecked, cJSON_CreateString(argument->name));
    }
    bool is_verified = spec_is_verified(arrays->spec),
         is_partial = is_verified && cJSON_GetArraySize(unchecked) > 0;
    cJSON_AddStringToObject(record, "verification",
                            is_partial    ? "partial"
                            : is_verified ? verification
                                          : "unverified");
    json_set(is_partial ? record : NULL, "unchecked", unchecked);
}

static bool check_first_launch(struct measurement *measurement, const struct arrays *arrays,
                               struct error *error)
{
    const struct spec *spec = arrays->spec;
    struct runner *runner = measurement->verifier.runner;
    measurement->mode.evictor = measurement->evictor;
    if (spec->checker.launch_count) {
        measurement->checker = build_helper(measurement, &spec->checker, error);
        if (!measurement->checker || !arrays_place(arrays, measurement->checker, error))
            return FAIL(error, ERROR_INPUT, "the checking kernel failed: %s", error->message);
    }
    measurement->listener("verify");
    bool ok = make_restorer(measurement, arrays, error) && verify_prepare(&measurement->verifier, error) &&
              arrays_place(arrays, runner, error) && runner_run(runner, (struct run_mode){0}, NULL, error) &&
              check_results(measurement, arrays, error);
    if (ok)
        describe_verification(measurement->record, arrays);
    for (int i = 0; ok && i < spec->argument_count; i++)
        if (spec->arguments[i].is_output && !spec->arguments[i].is_read &&
            array_is_unchanged(&arrays->items[i]))
            ok = check_is_written(runner, arrays, i, error);
    return ok;
}

/* A stray write is a better explanation than the wrong answer that it causes. */
static bool check_memory(struct measurement *measurement, bool ok, struct error *error)
{
    return (ok || error->kind == ERROR_WRONG) && verify_memory(&measurement->verifier, error) && ok;
}

static bool verify(struct measurement *measurement, bool is_resident, struct error *error)
{
    (void)is_resident; /* it always is */
    const struct trial *trial = measurement->problem;
    return check_memory(measurement,
                        (measurement->checked_launches ? check_launch : check_first_launch)(
                            measurement, &trial->arrays, error),
                        error);
}

static bool time_point(struct measurement *measurement, const struct trial *trial, struct error *error)
{
    struct run_mode mode = measurement->mode;
    cJSON *record = measurement->record;
    bool needs_warming =
        measurement->request->method.has_warm_up || clock_now_ms() > trial->last_run_ms + IDLE_MS;
    bool has_stages = trial->arrays.spec->tuned.launch_count > 1;
    if ((needs_warming && !timing_warm_up(measurement, mode, error)) ||
        !(has_stages ? timing_sample_stages : timing_sample)(measurement, mode, error) ||
        !check_results(measurement, &trial->arrays, error))
        return false;
    ((struct restoring *)mode.restorer->plan->state)->sparing = SPARE_WRITE_ONLY;
    mode.extra_runs = (int)fmin(QUEUED_MS / json_number(record, "median_ms"), 200);
    if (!timing_finish(measurement, mode, error))
        return false;
    struct spec_work given = spec_add_figures(&measurement->request->point, record);
    if (gives_work(trial->arrays.spec))
        ceilings_annotate(record, &measurement->on->ceilings,
                          (struct work){given.bytes, timing_cached_bytes(measurement), given.operations,
                                        trial->arrays.spec->operation_type, NAN, NAN, NAN});
    return true;
}

/* A point that may win is checked on as many launches as are cheap, or as many as the request asks for. */
static bool needs_check(const struct measurement *measurement, double deadline_ms)
{
    const struct request *request = measurement->request;
    return measurement->checked_launches < request->checked_launches ||
           (measurement->checked_launches < WINNER_LAUNCHES && clock_now_ms() < deadline_ms &&
            !json_member(measurement->record, "stopped_early"));
}

static bool measure(struct measurement *measurement, struct error *error)
{
    struct trial *trial = measurement->problem;
    bool ok = check_first_launch(measurement, &trial->arrays, error) &&
              (measurement->request->sample_seconds == 0 || time_point(measurement, trial, error));
    double deadline_ms = clock_now_ms() + CHECKING_MS;
    while (ok && spec_is_verified(trial->arrays.spec) && needs_check(measurement, deadline_ms))
        ok = check_launch(measurement, &trial->arrays, error);
    trial->last_run_ms = clock_now_ms();
    if (spec_is_verified(trial->arrays.spec))
        cJSON_AddNumberToObject(measurement->record, "checked_launches", measurement->checked_launches);
    if (trial->doubt[0])
        cJSON_AddStringToObject(measurement->record, "warning", trial->doubt);
    return check_memory(measurement, ok, error);
}

const struct protocol spec_protocol = {fits, prepare, release, verify, measure};
