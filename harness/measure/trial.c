/* Verifies and times the points of a user's kernel. Each run, timed or not, starts from the same arguments.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/clock.h"
#include "harness/base/random.h"
#include "harness/measure/resources.h"
#include "harness/measure/timing.h"

static const double IDLE_MS = 50;  /* after this long a device is warmed up again */
static const double QUEUED_MS = 4; /* of runs at a time while energy is measured, to keep the card busy */

struct array {
    int buffer; /* in the plans, for a vector */
    struct host_memory initial, result;
    void *expected;
    bool is_uniform; /* all its initial bytes are the same, so a fill restores it */
};

/* The arguments and the expected outputs of one spec, on one device. */
struct trial {
    const struct spec *spec;
    struct device *device;
    struct array arrays[LAUNCH_ARGUMENTS_MAX];
    struct runner *restorer, *runner;
    bool spares_outputs; /* restore only what is read too */
    double last_run_ms;
};

static void write_array(const struct trial *trial, const struct array *array)
{
    const struct buffer *buffer = &trial->runner->buffers[array->buffer];
    if (array->is_uniform)
        device_fill(trial->device, 0, buffer, 0, buffer->size_bytes, array->initial.data[0]);
    else
        device_upload(trial->device, 0, buffer, 0, array->initial.data, buffer->size_bytes);
}

static bool restore(struct runner *restorer, void *state, struct error *error)
{
    (void)restorer, (void)error;
    const struct trial *trial = *(struct trial **)state;
    for (int i = 0; i < trial->spec->argument_count; i++) {
        const struct spec_argument *argument = &trial->spec->arguments[i];
        if (argument->is_written && (argument->is_read || !trial->spares_outputs))
            write_array(trial, &trial->arrays[i]);
    }
    return true;
}

static bool run_first(struct trial *trial, struct verifier *verifier, struct error *error)
{
    struct runner *runner = trial->runner = verifier->runner;
    trial->spares_outputs = false;
    bool ok = verify_prepare(verifier, error);
    for (int i = 0; ok && i < trial->spec->argument_count; i++) {
        const struct spec_argument *argument = &trial->spec->arguments[i];
        const struct array *array = &trial->arrays[i];
        runner->inputs[i] = array->initial.data;
        if (argument->memory == MEMORY_VECTOR && !argument->is_written)
            write_array(trial, array);
        ok = !argument->is_symbol || device_set_symbol(trial->device, runner->kernels[0], argument->name,
                                                       array->initial.data, array->initial.size_bytes, error);
    }
    return ok && runner_run(runner, (struct run_mode){.restorer = trial->restorer}, NULL, error);
}

static bool fetch_results(struct trial *trial, struct error *error)
{
    for (int i = 0; i < trial->spec->argument_count; i++) {
        const struct array *array = &trial->arrays[i];
        if (trial->spec->arguments[i].is_checked)
            device_download(trial->device, 0, array->result.data, &trial->runner->buffers[array->buffer], 0,
                            array->result.size_bytes);
    }
    return device_finish(trial->device, error);
}

static bool check_results(struct trial *trial, const char *when, struct error *error)
{
    if (!fetch_results(trial, error))
        return false;
    for (int i = 0; i < trial->spec->argument_count; i++) {
        const struct spec_argument *argument = &trial->spec->arguments[i];
        const struct array *array = &trial->arrays[i];
        if (argument->is_checked && !elements_compare(argument->type, array->result.data, array->expected,
                                                      argument->count, argument->tolerance, error))
            return FAIL(error, ERROR_WRONG, "%s%s, %s", when, argument->name, error->message);
    }
    return true;
}

static bool make_array(struct trial *trial, int index, uint64_t seed, struct error *error)
{
    const struct spec_argument *argument = &trial->spec->arguments[index];
    struct array *array = &trial->arrays[index];
    int64_t size_bytes = argument->count * argument->type.size_bytes;
    uint64_t key = random_at(seed, (uint64_t)index);
    if (!device_allocate_host(trial->device, size_bytes, true, &array->initial, error) ||
        !fill_array(&argument->fill, argument->type, key, array->initial.data, argument->count, error))
        return false;
    array->is_uniform = memcmp(array->initial.data, array->initial.data + 1, (size_t)size_bytes - 1) == 0;
    if (!argument->is_checked)
        return true;
    array->expected = allocate((size_t)size_bytes, 1, error);
    return array->expected && device_allocate_host(trial->device, size_bytes, true, &array->result, error) &&
           fill_array(&argument->expected, argument->type, key, array->expected, argument->count, error);
}

static bool make_arrays(struct trial *trial, uint64_t seed, struct error *error)
{
    for (int i = 0, buffer = 0; i < trial->spec->argument_count; i++) {
        const struct spec_argument *argument = &trial->spec->arguments[i];
        trial->arrays[i].buffer = buffer;
        buffer += argument->memory == MEMORY_VECTOR;
        if (argument->count > 0 && !make_array(trial, i, seed, error)) {
            error_prefix(error, "%s: %s", trial->spec->path, argument->name);
            return false;
        }
    }
    return true;
}

static bool make_restorer(struct trial *trial, struct error *error)
{
    struct plan *plan = plan_create(device_describe(trial->device), error);
    if (!plan)
        return false;
    struct trial **state = plan_state(plan, sizeof *state, NULL);
    if (state)
        *state = trial;
    plan_call(plan, restore);
    trial->restorer = runner_create(trial->device, plan, error);
    return trial->restorer != NULL;
}

static bool run_reference(struct trial *trial, const struct host_memory *window, phase_listener *listener,
                          struct error *error)
{
    struct plan *plan = spec_plan_reference(trial->spec, device_describe(trial->device), error);
    listener("compile");
    struct verifier verifier = {.runner = plan ? runner_create(trial->device, plan, error) : NULL,
                                .window = window};
    listener(PHASE_REFERENCE_KERNEL);
    bool ok = verifier.runner && resources_check(verifier.runner, error) &&
              runner_allocate(verifier.runner, NULL, error) && run_first(trial, &verifier, error) &&
              fetch_results(trial, error) && verify_memory(&verifier, error);
    runner_destroy(verifier.runner);
    listener("reference");
    for (int i = 0; ok && i < trial->spec->argument_count; i++) {
        const struct spec_argument *argument = &trial->spec->arguments[i];
        const struct array *array = &trial->arrays[i];
        if (!array->expected || argument->expected.kind != FILL_NONE)
            continue;
        size_t size_bytes = (size_t)array->result.size_bytes;
        memcpy(array->expected, array->result.data, size_bytes);
        if (argument->fill.kind == FILL_NONE && memcmp(array->expected, array->initial.data, size_bytes) == 0)
            ok = FAIL(error, ERROR_INPUT, "it does not write %s", argument->name);
    }
    return ok ||
           FAIL(error, ERROR_INPUT, "%s: the reference kernel failed: %s", trial->spec->path, error->message);
}

static bool fits(const struct measurement *measurement)
{
    const struct trial *trial = measurement->problem;
    return trial->spec == spec_of(measurement->request->point.variant) &&
           trial->device == measurement->on->device;
}

static bool prepare(struct measurement *measurement, struct error *error)
{
    const struct point *point = &measurement->request->point;
    if (measurement->problem)
        return true;
    struct trial *trial = measurement->problem = allocate(1, sizeof *trial, error);
    if (!trial)
        return false;
    trial->spec = spec_of(point->variant);
    trial->device = measurement->on->device;
    return make_arrays(trial, point->seed, error) && make_restorer(trial, error) &&
           (!trial->spec->reference.entry ||
            run_reference(trial, &measurement->on->window, measurement->listener, error));
}

static void release(void *problem)
{
    struct trial *trial = problem;
    for (int i = 0; i < trial->spec->argument_count; i++) {
        device_free_host(trial->device, &trial->arrays[i].initial);
        device_free_host(trial->device, &trial->arrays[i].result);
        free(trial->arrays[i].expected);
    }
    runner_destroy(trial->restorer);
    free(trial);
}

static bool verify(struct measurement *measurement, bool is_resident, struct error *error)
{
    (void)is_resident; /* it always is */
    struct trial *trial = measurement->problem;
    measurement->mode = (struct run_mode){.restorer = trial->restorer, .evictor = measurement->on->evictor};
    return run_first(trial, &measurement->verifier, error) && check_results(trial, "", error);
}

static bool time_point(struct measurement *measurement, struct error *error)
{
    struct trial *trial = measurement->problem;
    struct run_mode mode = measurement->mode;
    bool is_cold = clock_now_ms() > trial->last_run_ms + IDLE_MS;
    if ((is_cold && !timing_warm_up(measurement, mode, error)) || !timing_sample(measurement, mode, error) ||
        !check_results(trial, "when repeated: ", error))
        return false;
    trial->spares_outputs = true;
    mode.extra_runs = (int)fmin(QUEUED_MS / json_number(measurement->record, "median_ms"), 200);
    return timing_finish(measurement, mode, error);
}

static bool measure(struct measurement *measurement, struct error *error)
{
    struct trial *trial = measurement->problem;
    cJSON_AddStringToObject(measurement->record, "verification",
                            spec_is_verified(trial->spec) ? "full" : "unverified");
    bool ok = verify(measurement, false, error) && time_point(measurement, error);
    trial->last_run_ms = clock_now_ms();
    /* A stray write is a better explanation than the wrong answer that it causes. */
    return (ok || error->kind == ERROR_WRONG) && verify_memory(&measurement->verifier, error) && ok;
}

const struct protocol spec_protocol = {fits, prepare, release, verify, measure};
