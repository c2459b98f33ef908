/* The OpenCL back end. A stream is an in-order queue. Kernels see a sub-buffer that starts after the
 * leading guard. The drivers keep their own compile caches. */
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/device/backend.h"
#include "harness/device/opencl_arguments.h"
#include "harness/device/opencl_driver.h"

struct state {
    cl_device_id id;
    cl_context context;
    cl_command_queue queues[DEVICE_STREAMS];
    bool is_busy[DEVICE_STREAMS];
    cl_event events[DEVICE_EVENTS];
};

struct kernel {
    cl_program program;
    cl_kernel function;
};

static bool check(struct device *device, cl_int result, const char *action)
{
    return opencl_check(result, action, &device->failure);
}

static cl_command_queue use_queue(struct device *device, int stream)
{
    struct state *state = device->state;
    state->is_busy[stream] = true;
    return state->queues[stream];
}

static void opencl_open(struct device *device)
{
    struct state *state = device->state = allocate(1, sizeof *state, &device->failure);
    if (!state)
        return;
    cl_int result;
    state->id = opencl.devices[device->info.index];
    state->context = opencl.clCreateContext(NULL, 1, &state->id, NULL, NULL, &result);
    for (int i = 0; i < DEVICE_STREAMS && result == CL_SUCCESS; i++)
        state->queues[i] =
            opencl.clCreateCommandQueue(state->context, state->id, CL_QUEUE_PROFILING_ENABLE, &result);
    check(device, result, "create a context");
}

static void opencl_close(struct device *device)
{
    struct state *state = device->state;
    for (int i = 0; i < DEVICE_EVENTS; i++)
        if (state->events[i])
            opencl.clReleaseEvent(state->events[i]);
    for (int i = 0; i < DEVICE_STREAMS && state->queues[i]; i++)
        opencl.clReleaseCommandQueue(state->queues[i]);
    if (state->context)
        opencl.clReleaseContext(state->context);
    free(state);
}

static void opencl_allocate(struct device *device, int64_t whole_bytes, struct buffer *buffer)
{
    struct state *state = device->state;
    cl_int result;
    cl_buffer_region inner = {GUARD_BYTES, (size_t)whole_bytes - GUARD_BYTES};
    buffer->whole =
        opencl.clCreateBuffer(state->context, CL_MEM_READ_WRITE, (size_t)whole_bytes, NULL, &result);
    if (result == CL_SUCCESS)
        buffer->inner =
            opencl.clCreateSubBuffer(buffer->whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &inner, &result);
    check(device, result, "allocate");
}

static void opencl_free(struct device *device, struct buffer *buffer)
{
    (void)device;
    if (buffer->inner)
        opencl.clReleaseMemObject(buffer->inner);
    opencl.clReleaseMemObject(buffer->whole);
}

static void *opencl_pin(struct device *device, int64_t whole_bytes, void **handle)
{
    struct state *state = device->state;
    cl_int result;
    *handle =
        opencl.clCreateBuffer(state->context, CL_MEM_ALLOC_HOST_PTR, (size_t)whole_bytes, NULL, &result);
    if (!check(device, result, "pin memory"))
        return NULL;
    void *whole = opencl.clEnqueueMapBuffer(state->queues[0], *handle, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                            (size_t)whole_bytes, 0, NULL, NULL, &result);
    if (check(device, result, "pin memory"))
        return whole;
    opencl.clReleaseMemObject(*handle);
    return NULL;
}

static void opencl_unpin(struct device *device, void *whole, void *handle)
{
    struct state *state = device->state;
    opencl.clEnqueueUnmapMemObject(state->queues[0], handle, whole, 0, NULL, NULL);
    opencl.clFinish(state->queues[0]);
    opencl.clReleaseMemObject(handle);
}

static void report_log(struct device *device, cl_program program)
{
    struct state *state = device->state;
    size_t size_bytes = 0;
    opencl.clGetProgramBuildInfo(program, state->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size_bytes);
    char *log = allocate(size_bytes + 1, 1, &device->failure);
    if (!log)
        return;
    opencl.clGetProgramBuildInfo(program, state->id, CL_PROGRAM_BUILD_LOG, size_bytes, log, NULL);
    FAIL(&device->failure, ERROR_INPUT, "%s", log[0] ? log : "the OpenCL compiler failed without a log");
    free(log);
}

static struct kernel *opencl_compile(struct device *device, const struct build *build)
{
    const char *source = build->source;
    char flags[8192];
    text_copy(flags, sizeof flags, device->info.flags);
    for (const char *const *option = build->options; option && *option; option++) {
        if (text_starts_with(*option, "-cl-std=") && text_starts_with(flags, device->info.flags))
            memset(flags, ' ', strlen(device->info.flags)); /* the user's version replaces ours */
        text_append(flags, sizeof flags, " %s", *option);
    }
    struct state *state = device->state;
    struct kernel *kernel = allocate(1, sizeof *kernel, &device->failure);
    if (!kernel)
        return NULL;
    cl_int result;
    kernel->program = opencl.clCreateProgramWithSource(state->context, 1, &source, NULL, &result);
    if (!check(device, result, "read a kernel"))
        return kernel;
    if (opencl.clBuildProgram(kernel->program, 1, &state->id, flags, NULL, NULL) != CL_SUCCESS) {
        report_log(device, kernel->program);
        return kernel;
    }
    kernel->function = opencl.clCreateKernel(kernel->program, build->entry, &result);
    check(device, result, "load a kernel");
    return kernel;
}

static void opencl_resources(struct device *device, struct kernel *kernel, struct resources *resources)
{
    struct state *state = device->state;
    cl_ulong size_bytes;
    if (opencl.clGetKernelWorkGroupInfo(kernel->function, state->id, CL_KERNEL_LOCAL_MEM_SIZE,
                                        sizeof size_bytes, &size_bytes, NULL) == CL_SUCCESS)
        resources->shared_bytes = (int64_t)size_bytes;
}

int opencl_arguments(const struct kernel *kernel, struct opencl_argument arguments[], int most)
{
    cl_uint count = 0;
    opencl.clGetKernelInfo(kernel->function, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    for (cl_uint i = 0; i < count && (int)i < most; i++) {
        struct opencl_argument *argument = &arguments[i];
        cl_kernel_arg_address_qualifier space = 0;
        cl_kernel_arg_type_qualifier qualifier = 0;
        *argument = (struct opencl_argument){0};
        opencl.clGetKernelArgInfo(kernel->function, i, CL_KERNEL_ARG_TYPE_NAME, sizeof argument->type - 1,
                                  argument->type, NULL);
        opencl.clGetKernelArgInfo(kernel->function, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                                  NULL);
        opencl.clGetKernelArgInfo(kernel->function, i, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifier,
                                  &qualifier, NULL);
        argument->is_buffer = strchr(argument->type, '*') && (space == CL_KERNEL_ARG_ADDRESS_GLOBAL ||
                                                              space == CL_KERNEL_ARG_ADDRESS_CONSTANT);
        argument->is_read_only =
            space == CL_KERNEL_ARG_ADDRESS_CONSTANT || (qualifier & CL_KERNEL_ARG_TYPE_CONST);
    }
    return (int)count;
}

static void opencl_free_kernel(struct device *device, struct kernel *kernel)
{
    (void)device;
    if (kernel->function)
        opencl.clReleaseKernel(kernel->function);
    if (kernel->program)
        opencl.clReleaseProgram(kernel->program);
    free(kernel);
}

static void opencl_upload(struct device *device, int stream, const struct buffer *to, size_t offset,
                          const void *from, size_t size_bytes)
{
    cl_command_queue queue = use_queue(device, stream);
    check(device,
          opencl.clEnqueueWriteBuffer(queue, to->whole, CL_FALSE, offset, size_bytes, from, 0, NULL, NULL),
          "copy in");
}

static void opencl_download(struct device *device, int stream, void *to, const struct buffer *from,
                            size_t offset, size_t size_bytes)
{
    cl_command_queue queue = use_queue(device, stream);
    check(device,
          opencl.clEnqueueReadBuffer(queue, from->whole, CL_FALSE, offset, size_bytes, to, 0, NULL, NULL),
          "copy out");
}

static void opencl_copy(struct device *device, int stream, const struct buffer *to, size_t to_offset,
                        const struct buffer *from, size_t from_offset, size_t size_bytes)
{
    check(device,
          opencl.clEnqueueCopyBuffer(use_queue(device, stream), from->whole, to->whole, from_offset,
                                     to_offset, size_bytes, 0, NULL, NULL),
          "copy");
}

static void opencl_fill(struct device *device, int stream, const struct buffer *buffer, size_t offset,
                        size_t size_bytes, uint8_t value)
{
    cl_command_queue queue = use_queue(device, stream);
    enum { PIECE_BYTES = 1 << 30 }; /* NVIDIA's driver never ends a fill of 2 GiB */
    for (size_t done = 0; done < size_bytes; done += PIECE_BYTES) {
        size_t piece_bytes = size_bytes - done < PIECE_BYTES ? size_bytes - done : PIECE_BYTES;
        check(device,
              opencl.clEnqueueFillBuffer(queue, buffer->whole, &value, 1, offset + done, piece_bytes, 0, NULL,
                                         NULL),
              "fill memory");
    }
}

static void opencl_launch(struct device *device, int stream, struct kernel *kernel,
                          const struct geometry *geometry, const struct argument *arguments,
                          int argument_count)
{
    for (int i = 0; i < argument_count; i++) {
        const struct argument *argument = &arguments[i];
        size_t size_bytes = argument->buffer ? sizeof(cl_mem) : argument->value_bytes;
        const void *value = argument->buffer ? &argument->buffer->inner : argument->value;
        if (!check(device, opencl.clSetKernelArg(kernel->function, (cl_uint)i, size_bytes, value),
                   "set an argument"))
            return;
    }
    size_t global[3], local[3];
    for (int axis = 0; axis < 3; axis++) {
        local[axis] = (size_t)geometry->threads[axis];
        global[axis] = local[axis] * (size_t)geometry->blocks[axis];
    }
    cl_command_queue queue = use_queue(device, stream);
    check(device,
          opencl.clEnqueueNDRangeKernel(queue, kernel->function, 3, NULL, global, local, 0, NULL, NULL),
          "launch a kernel");
}

static void *opencl_native_stream(struct device *device, int stream)
{
    return use_queue(device, stream);
}

static void opencl_record(struct device *device, int stream, int event)
{
    struct state *state = device->state;
    if (state->events[event])
        opencl.clReleaseEvent(state->events[event]);
    state->events[event] = NULL;
    cl_command_queue queue = use_queue(device, stream);
    check(device, opencl.clEnqueueMarkerWithWaitList(queue, 0, NULL, &state->events[event]),
          "record an event");
    opencl.clFlush(queue); /* another queue may wait only for work that has been submitted */
}

static void opencl_stream_wait(struct device *device, int stream, int event)
{
    struct state *state = device->state;
    cl_command_queue queue = use_queue(device, stream);
    if (state->events[event])
        check(device, opencl.clEnqueueBarrierWithWaitList(queue, 1, &state->events[event], NULL),
              "join streams");
}

static void opencl_host_wait(struct device *device, int event)
{
    struct state *state = device->state;
    if (state->events[event])
        check(device, opencl.clWaitForEvents(1, &state->events[event]), "run");
}

static cl_ulong event_time_ns(struct device *device, int event)
{
    struct state *state = device->state;
    cl_ulong time_ns = 0;
    check(device,
          opencl.clGetEventProfilingInfo(state->events[event], CL_PROFILING_COMMAND_END, sizeof time_ns,
                                         &time_ns, NULL),
          "read a timer");
    return time_ns;
}

static double opencl_elapsed_ms(struct device *device, int first_event, int second_event)
{
    return (double)(int64_t)(event_time_ns(device, second_event) - event_time_ns(device, first_event)) * 1e-6;
}

static void opencl_finish(struct device *device)
{
    struct state *state = device->state;
    for (int i = 0; i < DEVICE_STREAMS; i++) {
        if (state->is_busy[i])
            check(device, opencl.clFinish(state->queues[i]), "run");
        state->is_busy[i] = false;
    }
}

const struct backend_calls opencl_calls = {
    .list = opencl_list,
    .open = opencl_open,
    .close = opencl_close,
    .allocate = opencl_allocate,
    .free = opencl_free,
    .pin = opencl_pin,
    .unpin = opencl_unpin,
    .compile = opencl_compile,
    .free_kernel = opencl_free_kernel,
    .resources = opencl_resources,
    .upload = opencl_upload,
    .download = opencl_download,
    .copy = opencl_copy,
    .fill = opencl_fill,
    .launch = opencl_launch,
    .native_stream = opencl_native_stream,
    .record = opencl_record,
    .stream_wait = opencl_stream_wait,
    .host_wait = opencl_host_wait,
    .elapsed_ms = opencl_elapsed_ms,
    .finish = opencl_finish,
};
