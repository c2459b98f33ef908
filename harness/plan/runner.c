#include "harness/plan/runner.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/clock.h"

struct runner *runner_create(struct device *device, struct plan *plan, struct error *error)
{
    struct runner *runner = plan_is_sound(plan) ? allocate(1, sizeof *runner, error) : NULL;
    if (!runner) {
        if (!plan_is_sound(plan))
            *error = plan->failure;
        plan_destroy(plan);
        return NULL;
    }
    runner->device = device;
    runner->plan = plan;
    for (int i = 0; i < plan->kernel_count; i++) {
        struct build build = plan_build(plan, i);
        runner->kernels[i] = device_build(device, &build, error);
        if (!runner->kernels[i]) {
            runner_destroy(runner);
            return NULL;
        }
    }
    return runner;
}

static bool is_allocated(const struct buffer *buffer)
{
    return buffer->address || buffer->whole;
}

static void take_buffer(struct buffer *buffer, int64_t size_bytes, struct runner *donor)
{
    for (int i = 0; i < donor->plan->buffer_count; i++)
        if (is_allocated(&donor->buffers[i]) && donor->buffers[i].size_bytes == size_bytes) {
            *buffer = donor->buffers[i];
            donor->buffers[i] = (struct buffer){0};
            return;
        }
}

bool runner_allocate(struct runner *runner, struct runner *donor, struct error *error)
{
    const struct plan *plan = runner->plan;
    for (int i = 0; donor && donor->device == runner->device && i < plan->buffer_count; i++)
        take_buffer(&runner->buffers[i], plan->buffers[i].size_bytes, donor);
    runner_destroy(donor);
    for (int i = 0; i < plan->buffer_count; i++)
        if (!is_allocated(&runner->buffers[i]) &&
            !device_allocate(runner->device, plan->buffers[i].size_bytes, &runner->buffers[i], error))
            return false;
    return true;
}

void runner_destroy(struct runner *runner)
{
    if (!runner)
        return;
    for (int i = 0; i < runner->plan->buffer_count; i++)
        device_free(runner->device, &runner->buffers[i]);
    for (int i = 0; i < runner->plan->kernel_count; i++)
        device_free_kernel(runner->device, runner->kernels[i]);
    plan_destroy(runner->plan);
    free(runner);
}

static void launch(struct runner *runner, const struct step *step)
{
    struct argument arguments[LAUNCH_ARGUMENTS_MAX];
    for (int i = 0; i < step->argument_count; i++) {
        const struct plan_argument *argument = &step->arguments[i];
        arguments[i] =
            (struct argument){.buffer = argument->value_bytes ? NULL : &runner->buffers[argument->buffer],
                              .value = argument->is_local ? NULL : &argument->i64,
                              .value_bytes = argument->value_bytes};
    }
    device_launch(runner->device, step->stream, runner->kernels[step->kernel], &step->geometry, arguments,
                  step->argument_count);
}

static bool queue_step(struct runner *runner, const struct step *step, struct error *error)
{
    struct device *device = runner->device;
    const struct buffer *buffer = &runner->buffers[step->buffer];
    switch (step->kind) {
    case STEP_UPLOAD:
        device_upload(device, step->stream, buffer, 0, (char *)runner->inputs[step->port] + step->host_offset,
                      step->size_bytes);
        break;
    case STEP_DOWNLOAD:
        device_download(device, step->stream, (char *)runner->outputs[step->port] + step->host_offset, buffer,
                        0, step->size_bytes);
        break;
    case STEP_CLEAR:
        device_fill(device, step->stream, buffer, 0, step->size_bytes, 0);
        break;
    case STEP_LAUNCH:
        launch(runner, step);
        break;
    case STEP_SIGNAL:
        device_record(device, step->stream, step->event);
        break;
    case STEP_WAIT:
        device_stream_wait(device, step->stream, step->event);
        break;
    case STEP_CALL:
        return step->function(runner, runner->plan->state, error);
    }
    return true;
}

static bool is_left_out(const struct step *step, struct run_mode mode)
{
    return mode.is_resident && (step->kind == STEP_UPLOAD || step->kind == STEP_DOWNLOAD);
}

bool runner_queue(struct runner *runner, struct run_mode mode, struct error *error)
{
    for (size_t i = 0; i < runner->plan->step_count; i++)
        if (!is_left_out(&runner->plan->steps[i], mode) &&
            !queue_step(runner, &runner->plan->steps[i], error))
            return false;
    return true;
}

static bool queue_all(struct runner *runner, struct error *error)
{
    return runner_queue(runner, (struct run_mode){0}, error);
}

/* Waits even after a failure, because queued copies still use the caller's memory. */
static bool finish(struct runner *runner, bool is_queued, struct error *error)
{
    struct error later;
    return device_finish(runner->device, is_queued ? error : &later) && is_queued;
}

static bool run_on_host_clock(struct runner *runner, struct run_times *times, struct error *error)
{
    double start_ms = clock_now_ms();
    bool ok = finish(runner, queue_all(runner, error), error);
    times->total_ms = clock_now_ms() - start_ms;
    return ok;
}

/* Regions of the work on stream 0, each between two events. Neighbours share an event unless an eviction
 * comes between them. */
struct stopwatch {
    int next_event, region_count;
    struct {
        int stage, start_event, stop_event;
    } regions[DEVICE_EVENTS - PLAN_EVENTS];
};

static int mark(struct runner *runner, struct stopwatch *watch)
{
    device_record(runner->device, 0, watch->next_event);
    return watch->next_event++;
}

static void close_region(struct runner *runner, struct stopwatch *watch)
{
    if (watch->region_count > 0)
        watch->regions[watch->region_count - 1].stop_event = mark(runner, watch);
}

static bool open_region(struct runner *runner, struct stopwatch *watch, int stage, struct runner *evictor,
                        struct error *error)
{
    if (evictor && !queue_all(evictor, error))
        return false;
    if (evictor || watch->region_count == 0)
        mark(runner, watch);
    watch->regions[watch->region_count].stage = stage;
    watch->regions[watch->region_count++].start_event = watch->next_event - 1;
    return true;
}

/* Waits for the closed regions, adds them to the times, and frees their events for more. */
static bool collect(struct runner *runner, struct stopwatch *watch, struct run_mode mode,
                    struct run_times *times, struct error *error)
{
    if (!device_finish(runner->device, error))
        return false;
    for (int i = 0; i < watch->region_count; i++) {
        double elapsed_ms =
            device_elapsed_ms(runner->device, watch->regions[i].start_event, watch->regions[i].stop_event);
        double *stage_ms = &times->stage_ms[watch->regions[i].stage];
        times->total_ms += elapsed_ms;
        if (mode.by_stage)
            *stage_ms = isnan(*stage_ms) ? elapsed_ms : *stage_ms + elapsed_ms;
    }
    *watch = (struct stopwatch){.next_event = PLAN_EVENTS};
    return device_finish(runner->device, error);
}

static bool run_on_device_clock(struct runner *runner, struct run_mode mode, struct run_times *times,
                                struct error *error)
{
    struct stopwatch watch = {.next_event = PLAN_EVENTS};
    bool ok = true;
    for (size_t i = 0; ok && i < runner->plan->step_count; i++) {
        const struct step *step = &runner->plan->steps[i];
        if (is_left_out(step, mode))
            continue;
        if (watch.region_count == 0 ||
            (mode.by_stage && step->stage != watch.regions[watch.region_count - 1].stage)) {
            close_region(runner, &watch);
            if (watch.next_event + 2 > DEVICE_EVENTS)
                ok = collect(runner, &watch, mode, times, error);
            ok = ok && open_region(runner, &watch, step->stage, mode.evictor, error);
        }
        ok = ok && queue_step(runner, step, error);
    }
    close_region(runner, &watch);
    return ok ? collect(runner, &watch, mode, times, error) : finish(runner, false, error);
}

bool runner_run(struct runner *runner, struct run_mode mode, struct run_times *times, struct error *error)
{
    bool is_queued = true;
    for (int run = 0; is_queued && run <= (times ? 0 : mode.extra_runs); run++)
        is_queued =
            (!mode.restorer || queue_all(mode.restorer, error)) && (times || queue_all(runner, error));
    if (!times || !is_queued)
        return finish(runner, is_queued, error);
    times->total_ms = 0;
    for (int i = 0; i < PLAN_STAGES_MAX; i++)
        times->stage_ms[i] = NAN;
    return runner->plan->is_streamed ? run_on_host_clock(runner, times, error)
                                     : run_on_device_clock(runner, mode, times, error);
}

bool runner_note_refusal(struct runner *runner, const struct error *error)
{
    runner->plan->is_declined = error->kind == ERROR_INPUT;
    return false;
}
