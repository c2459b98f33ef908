/* libxengine's public calls as variants, so that what a caller gets is verified, timed and logged like the
 * kernels.
 *
 * A handle has default options and no log, so it runs what "variants/xengine/defaults.json" picks:
 * "variants/xengine/v0.7.c", "variants/xengine/v0.9.c", "variants/xengine/v0.10.c",
 * "variants/xengine/v0.11.c", "variants/xengine/v0.12.c" or "variants/xengine/cpu.c". */
#include "harness/base/text.h"
#include "harness/library/engine.h"
#include "harness/plan/runner.h"
#include "harness/workloads/xengine.h"

static const struct parameter pinned = {"pinned",
                                        "1 for samples and visibilities in pinned memory, 0 for pageable", 1,
                                        CHOICES(0, 1), CHOICES(0, 1)};
static const struct parameter hybrid = {"hybrid", "1 to let the host take integrations too", 0, CHOICES(0, 1),
                                        CHOICES(0, 1)};
static const struct parameter depth = {
    "depth", "the most integrations in the queue", 16, CHOICES(1, 2, 4, 8, 16, 64), {0}};

struct caller {
    xengine *engine;
    struct xengine_shape shape;
    int64_t integrations, input_bytes, output_bytes;
    int input, output; /* buffers, for calls on the device */
};

/* The handle is made by the first run, which is not timed. */
static bool have_handle(struct caller *caller, struct runner *runner, struct error *error)
{
    const struct plan *plan = runner->plan;
    const struct xengine_shape *shape = &caller->shape;
    char layout[64], order[64];
    if (caller->engine)
        return true;
    text_format(layout, sizeof layout, "layout=%s", xengine_layout_names[shape->layout]);
    text_format(order, sizeof order, "order=%s", xengine_order_names[shape->order]);
    const char *options[] = {"db=/nonexistent/log.db",
                             layout,
                             order,
                             shape->has_narrow_sums ? "sum_bits=32" : "sum_bits=64",
                             values_get_or(&plan->params, "hybrid", 0) ? "variant=hybrid" : NULL,
                             NULL};
    return engine_check(xengine_create(&caller->engine, shape->antennas, shape->channels, shape->bits,
                                       plan->device.id, options),
                        error) ||
           runner_note_refusal(runner, error);
}

static const void *input_of(const struct runner *runner, const struct caller *caller, int64_t integration)
{
    return (const char *)runner->inputs[0] + integration * caller->input_bytes;
}

static void *output_of(const struct runner *runner, const struct caller *caller, int64_t integration)
{
    return (char *)runner->outputs[0] + integration * caller->output_bytes;
}

static bool push_and_read(struct runner *runner, void *state, struct error *error)
{
    struct caller *caller = state;
    bool ok = have_handle(caller, runner, error);
    for (int64_t n = 0; ok && n < caller->integrations; n++)
        ok = engine_check(xengine_push(caller->engine, input_of(runner, caller, n), caller->shape.spectra),
                          error) &&
             engine_check(
                 xengine_read_bytes(caller->engine, output_of(runner, caller, n), caller->output_bytes, NULL),
                 error);
    return ok;
}

static bool submit_and_wait(struct runner *runner, void *state, struct error *error)
{
    struct caller *caller = state;
    int64_t ahead = plan_value(runner->plan, "depth");
    bool ok = have_handle(caller, runner, error);
    for (int64_t n = 0; ok && n < caller->integrations + ahead; n++) {
        if (n >= ahead)
            ok = engine_check(xengine_wait(caller->engine, NULL), error);
        if (ok && n < caller->integrations)
            ok = engine_check(xengine_submit(caller->engine, input_of(runner, caller, n),
                                             caller->shape.spectra, output_of(runner, caller, n),
                                             caller->output_bytes),
                              error);
    }
    return ok;
}

static bool correlate_on_stream(struct runner *runner, void *state, struct error *error)
{
    struct caller *caller = state;
    return have_handle(caller, runner, error) &&
           engine_check(xengine_correlate_async(
                            caller->engine, device_pointer(&runner->buffers[caller->input]),
                            caller->shape.spectra, device_pointer(&runner->buffers[caller->output]),
                            caller->output_bytes, device_native_stream(runner->device, 0)),
                        error);
}

static void release(void *state)
{
    xengine_destroy(((struct caller *)state)->engine);
}

static struct caller *add_caller(struct plan *plan)
{
    struct caller *caller = plan_state(plan, sizeof *caller, release);
    struct xengine_shape shape = xengine_shape_of(&plan->shape);
    if (caller)
        *caller = (struct caller){.shape = shape,
                                  .integrations = xengine_integrations(&plan->shape),
                                  .input_bytes = plan->footprint.transfer_bytes,
                                  .output_bytes = xengine_output_bytes(&shape)};
    return caller;
}

static void describe_on_host(struct plan *plan, step_function *calls)
{
    add_caller(plan);
    plan->is_pinned = plan_value(plan, "pinned");
    plan->is_streamed = plan->device.backend != BACKEND_CPU;
    plan_call(plan, calls);
}

static void describe_push(struct plan *plan)
{
    describe_on_host(plan, push_and_read);
}

static void describe_queue(struct plan *plan)
{
    if (plan_value(plan, "hybrid") && plan->device.backend == BACKEND_CPU)
        plan_decline(plan, "hybrid=1 needs a device beside the host");
    describe_on_host(plan, submit_and_wait);
}

static void describe_async(struct plan *plan)
{
    if (xengine_integrations(&plan->shape) != 1)
        plan_decline(plan, "it takes one integration at a time");
    struct caller *caller = add_caller(plan);
    if (!caller)
        return;
    plan->is_pinned = true;
    caller->output = plan_buffer(plan, "output", caller->output_bytes);
    caller->input = plan_copy_in(plan, 0);
    plan_stage(plan, "correlate");
    plan_call(plan, correlate_on_stream);
    plan_copy_out(plan, 0, caller->output);
}

const struct variant xengine_library_push = {
    .workload = &xengine_workload,
    .name = "library-push",
    .idea = "libxengine: a push and a read",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL | BACKEND_CPU,
    .is_slow = true,
    .parameters = PARAMETERS(&pinned),
    .describe = describe_push,
};

const struct variant xengine_library_queue = {
    .workload = &xengine_workload,
    .name = "library-queue",
    .idea = "libxengine: a queue of integrations",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL | BACKEND_CPU,
    .is_slow = true,
    .parameters = PARAMETERS(&pinned, &hybrid, &depth),
    .describe = describe_queue,
};

const struct variant xengine_library_async = {
    .workload = &xengine_workload,
    .name = "library-async",
    .idea = "libxengine: device memory, on the caller's stream",
    .file = __FILE__,
    .backends = BACKEND_CUDA,
    .is_slow = true,
    .describe = describe_async,
};
