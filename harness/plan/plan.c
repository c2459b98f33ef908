#include "harness/plan/plan.h"

#include <assert.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/plan/edits.h"
#include "harness/plan/source.h"

struct plan *plan_create(const struct device_info *device, struct error *error)
{
    struct plan *plan = allocate(1, sizeof *plan, error);
    if (plan)
        plan->device = *device;
    return plan;
}

void plan_destroy(struct plan *plan)
{
    if (!plan)
        return;
    if (plan->state && plan->release_state)
        plan->release_state(plan->state);
    free(plan->state);
    for (int i = 0; i < plan->kernel_count; i++)
        free(plan->kernels[i].source);
    for (size_t i = 0; i < plan->step_count; i++)
        free(plan->steps[i].arguments);
    free(plan->steps);
    free(plan);
}

static void check_backend(struct plan *plan, const struct variant *variant)
{
    char needed[64] = "";
    for (unsigned backend = BACKEND_CUDA; backend <= BACKEND_CPU; backend <<= 1)
        if (variant->backends & backend)
            text_append(needed, sizeof needed, "%s%s", needed[0] ? " or " : "", backend_name(backend));
    if (!(variant->backends & plan->device.backend))
        plan_decline(plan, "it runs on %s, not on %s", needed, plan->device.id);
}

static void check_memory(struct plan *plan)
{
    const struct device_info *device = &plan->device;
    double total_bytes = 0;
    for (int i = 0; i < plan->buffer_count; i++) {
        int64_t size_bytes = plan->buffers[i].size_bytes + 2 * GUARD_BYTES;
        total_bytes += (double)size_bytes;
        if (size_bytes > device->max_buffer_bytes)
            plan_decline(plan, "its %s buffer needs %s, and %s allows %s", plan->buffers[i].name,
                         text_bytes((double)size_bytes).text, device->id,
                         text_bytes((double)device->max_buffer_bytes).text);
    }
    if (total_bytes > (double)device->memory_bytes)
        plan_decline(plan, "it needs %s of memory, and %s has %s", text_bytes(total_bytes).text, device->id,
                     text_bytes((double)device->memory_bytes).text);
}

struct plan *plan_for_point(const struct point *point, const struct device_info *device, struct error *error)
{
    return plan_for_use(point, device, (struct plan_use){0}, error);
}

struct plan *plan_for_use(const struct point *point, const struct device_info *device, struct plan_use use,
                          struct error *error)
{
    const struct variant *variant = point->variant;
    struct plan *plan = edits_use(point->edits, error) ? plan_create(device, error) : NULL;
    if (!plan)
        return NULL;
    plan->workload = variant->workload;
    plan->shape = plan->constants = point->shape;
    plan->params = point->params;
    plan->variant = variant;
    plan->use = use;
    for (int i = 0; i < point->params.count; i++)
        plan_define(plan, point->params.items[i].name, point->params.items[i].number);
    if (variant->workload->measure(&point->shape, &plan->footprint, &plan->failure))
        check_backend(plan, variant);
    if (plan_is_sound(plan))
        variant->describe(plan);
    check_memory(plan);
    if (plan_is_sound(plan) || plan->is_declined)
        return plan;
    *error = plan->failure;
    plan_destroy(plan);
    return NULL;
}

bool plan_is_sound(const struct plan *plan)
{
    return plan->failure.kind == ERROR_NONE;
}

bool plan_decline(struct plan *plan, const char *format, ...)
{
    if (!plan_is_sound(plan))
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(plan->failure.message, sizeof plan->failure.message, format, arguments);
    va_end(arguments);
    plan->failure.kind = ERROR_INPUT;
    plan->is_declined = true;
    return false;
}

int64_t plan_value(const struct plan *plan, const char *name)
{
    return values_get(&plan->constants, name);
}

void plan_define(struct plan *plan, const char *name, int64_t value)
{
    values_set(&plan->constants, name, value);
}

int plan_buffer(struct plan *plan, const char *name, int64_t size_bytes)
{
    assert(plan->buffer_count < PLAN_BUFFERS_MAX);
    plan->buffers[plan->buffer_count] = (struct plan_buffer){name, size_bytes, NO_PORT};
    return plan->buffer_count++;
}

int plan_kernel(struct plan *plan, const char *path, const char *entry)
{
    char *source = plan_is_sound(plan) ? source_assemble(path, &plan->constants, &plan->failure) : NULL;
    return source ? plan_kernel_from_text(plan, source, entry, NULL) : 0;
}

int plan_kernel_from_text(struct plan *plan, char *source, const char *entry, const char *const *options)
{
    for (int i = 0; i < plan->kernel_count; i++)
        if (text_equal(plan->kernels[i].entry, entry) && text_equal(plan->kernels[i].source, source)) {
            free(source);
            return i;
        }
    assert(plan->kernel_count < PLAN_KERNELS_MAX);
    plan->kernels[plan->kernel_count] = (struct plan_kernel){source, entry, options};
    return plan->kernel_count++;
}

struct build plan_build(const struct plan *plan, int kernel)
{
    const struct plan_kernel *known = &plan->kernels[kernel];
    return (struct build){known->source, known->entry, known->options};
}

void *plan_state(struct plan *plan, size_t size_bytes, void (*release)(void *state))
{
    assert(!plan->state);
    plan->release_state = release;
    plan->state = plan_is_sound(plan) ? allocate(1, size_bytes, &plan->failure) : NULL;
    return plan->state;
}

void plan_stage(struct plan *plan, const char *name)
{
    for (plan->stage = 0; plan->stage < plan->stage_count; plan->stage++)
        if (text_equal(plan->stages[plan->stage], name))
            return;
    assert(plan->stage_count < PLAN_STAGES_MAX);
    plan->stages[plan->stage_count++] = name;
}

static struct step *add_step(struct plan *plan, struct step step)
{
    if (!plan_is_sound(plan) || !grow(&plan->steps, plan->step_count, sizeof step, &plan->failure))
        return NULL;
    if (plan->stage_count == 0)
        plan_stage(plan, "compute");
    step.stage = plan->stage;
    step.stream = plan->stream;
    plan->steps[plan->step_count] = step;
    return &plan->steps[plan->step_count++];
}

int plan_copy_in(struct plan *plan, int port)
{
    int buffer = plan_buffer(plan, "input", plan->footprint.input_bytes[port]);
    plan->buffers[buffer].input_port = port;
    plan_stage(plan, "copy_in");
    plan_upload(plan, buffer, port, 0, plan->footprint.input_bytes[port]);
    return buffer;
}

void plan_copy_out(struct plan *plan, int port, int buffer)
{
    plan_stage(plan, "copy_out");
    plan_download(plan, buffer, port, 0, plan->footprint.output_bytes[port]);
}

static void add_copy(struct plan *plan, enum step_kind kind, int buffer, int port, int64_t host_offset,
                     int64_t size_bytes)
{
    const int64_t *port_bytes =
        kind == STEP_UPLOAD ? plan->footprint.input_bytes : plan->footprint.output_bytes;
    assert(size_bytes <= plan->buffers[buffer].size_bytes && host_offset + size_bytes <= port_bytes[port]);
    add_step(plan, (struct step){.kind = kind,
                                 .buffer = buffer,
                                 .port = port,
                                 .host_offset = host_offset,
                                 .size_bytes = size_bytes});
}

void plan_upload(struct plan *plan, int buffer, int port, int64_t host_offset, int64_t size_bytes)
{
    add_copy(plan, STEP_UPLOAD, buffer, port, host_offset, size_bytes);
}

void plan_download(struct plan *plan, int buffer, int port, int64_t host_offset, int64_t size_bytes)
{
    add_copy(plan, STEP_DOWNLOAD, buffer, port, host_offset, size_bytes);
}

void plan_clear(struct plan *plan, int buffer)
{
    add_step(plan, (struct step){
                       .kind = STEP_CLEAR, .buffer = buffer, .size_bytes = plan->buffers[buffer].size_bytes});
}

static void check_geometry(struct plan *plan, const struct geometry *geometry)
{
    const struct device_info *device = &plan->device;
    int64_t threads =
        geometry->threads[0] * max_i64(geometry->threads[1], 1) * max_i64(geometry->threads[2], 1);
    if (threads > device->max_block_threads)
        plan_decline(plan, "a block has %s threads, and %s allows %d", text_count(threads).text, device->id,
                     device->max_block_threads);
    if (geometry->blocks[0] > INT32_MAX)
        plan_decline(plan, "a launch has %s blocks, over the limit of 2^31",
                     text_count(geometry->blocks[0]).text);
    for (int axis = 1; axis < 3 && device->backend == BACKEND_CUDA; axis++)
        if (geometry->blocks[axis] > 65535)
            plan_decline(plan, "a launch has %s blocks along %c, and CUDA allows 65,535",
                         text_count(geometry->blocks[axis]).text, 'X' + axis);
    if (geometry->threads[2] > 64 && device->backend == BACKEND_CUDA)
        plan_decline(plan, "a block has %s threads along Z, and CUDA allows 64",
                     text_count(geometry->threads[2]).text);
    if (geometry->shared_bytes > device->shared_bytes)
        plan_decline(plan, "a block needs %s of shared memory, and %s allows %s",
                     text_bytes((double)geometry->shared_bytes).text, device->id,
                     text_bytes((double)device->shared_bytes).text);
}

void plan_launch(struct plan *plan, int kernel, struct geometry geometry,
                 const struct plan_argument *arguments, int argument_count)
{
    check_geometry(plan, &geometry);
    struct step *step =
        add_step(plan, (struct step){.kind = STEP_LAUNCH, .kernel = kernel, .geometry = geometry});
    if (!step)
        return;
    step->arguments = allocate((size_t)argument_count, sizeof *arguments, &plan->failure);
    step->argument_count = argument_count;
    if (step->arguments && argument_count > 0)
        memcpy(step->arguments, arguments, (size_t)argument_count * sizeof *arguments);
}

void plan_call(struct plan *plan, step_function *function)
{
    add_step(plan, (struct step){.kind = STEP_CALL, .function = function});
}

void plan_signal(struct plan *plan, int event)
{
    assert(event < PLAN_EVENTS);
    add_step(plan, (struct step){.kind = STEP_SIGNAL, .event = event});
}

void plan_wait(struct plan *plan, int event)
{
    add_step(plan, (struct step){.kind = STEP_WAIT, .event = event});
}
