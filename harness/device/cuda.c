/* The CUDA back end, on the driver API and the card's primary context. */
#include <stdlib.h>

#include "harness/device/backend.h"
#include "harness/device/cuda_compiler.h"
#include "harness/device/cuda_driver.h"

struct state {
    CUdevice card;
    CUcontext context;
    CUstream streams[DEVICE_STREAMS];
    bool is_busy[DEVICE_STREAMS];
    void *const *adopted[DEVICE_STREAMS];
    CUevent events[DEVICE_EVENTS];
};

struct kernel {
    CUmodule module;
    CUfunction function;
    int64_t allowed_shared_bytes, spill_bytes;
};

static bool check(struct device *device, CUresult result, const char *action)
{
    return cuda_check(result, action, &device->failure);
}

/* The context belongs to a thread, and the caller may have changed threads or cards since the last call. */
static struct state *enter(struct device *device)
{
    struct state *state = device->state;
    cuda.cuCtxSetCurrent(state->context);
    return state;
}

static CUstream use_stream(struct device *device, int stream)
{
    struct state *state = enter(device);
    if (state->adopted[stream])
        return *state->adopted[stream];
    state->is_busy[stream] = true;
    return state->streams[stream];
}

static CUevent event_of(const struct device *device, int event)
{
    const struct state *state = device->state;
    return state->events[event];
}

static CUdeviceptr address_of(const struct buffer *buffer, size_t whole_offset)
{
    return buffer->address - GUARD_BYTES + whole_offset;
}

static void cuda_open(struct device *device)
{
    struct state *state = device->state = allocate(1, sizeof *state, &device->failure);
    if (!state || !check(device, cuda.cuDeviceGet(&state->card, device->info.index), "find the card") ||
        !check(device, cuda.cuDevicePrimaryCtxRetain(&state->context, state->card), "create a context"))
        return;
    enter(device);
    for (int i = 0; i < DEVICE_STREAMS; i++)
        check(device, cuda.cuStreamCreate(&state->streams[i], CU_STREAM_NON_BLOCKING), "create a stream");
    for (int i = 0; i < DEVICE_EVENTS; i++)
        check(device, cuda.cuEventCreate(&state->events[i], CU_EVENT_DEFAULT), "create an event");
}

static void cuda_close(struct device *device)
{
    struct state *state = enter(device);
    for (int i = 0; i < DEVICE_EVENTS && state->events[i]; i++)
        cuda.cuEventDestroy(state->events[i]);
    for (int i = 0; i < DEVICE_STREAMS && state->streams[i]; i++)
        cuda.cuStreamDestroy(state->streams[i]);
    if (state->context)
        cuda.cuDevicePrimaryCtxRelease(state->card);
    free(state);
}

static void cuda_allocate(struct device *device, int64_t whole_bytes, struct buffer *buffer)
{
    CUdeviceptr whole;
    enter(device);
    if (check(device, cuda.cuMemAlloc(&whole, (size_t)whole_bytes), "allocate"))
        buffer->address = whole + GUARD_BYTES;
}

static void cuda_free(struct device *device, struct buffer *buffer)
{
    enter(device);
    cuda.cuMemFree(address_of(buffer, 0));
}

static void *cuda_pin(struct device *device, int64_t whole_bytes, void **handle)
{
    enter(device);
    return check(device, cuda.cuMemHostAlloc(handle, (size_t)whole_bytes, 0), "pin memory") ? *handle : NULL;
}

static void cuda_unpin(struct device *device, void *whole, void *handle)
{
    (void)handle;
    enter(device);
    cuda.cuMemFreeHost(whole);
}

static struct kernel *cuda_compile_kernel(struct device *device, const struct build *build)
{
    struct cuda_code code;
    if (!cuda_compile(&device->info, build, &code, &device->failure))
        return NULL;
    struct kernel *kernel = allocate(1, sizeof *kernel, &device->failure);
    enter(device);
    if (kernel && check(device, cuda.cuModuleLoadData(&kernel->module, code.image), "load a kernel") &&
        cuda.cuModuleGetFunction(&kernel->function, kernel->module, code.symbol) != CUDA_SUCCESS)
        FAIL(&device->failure, ERROR_INPUT, "the source has no extern \"C\" kernel named %s", build->entry);
    if (kernel)
        kernel->spill_bytes = code.resources.spill_bytes;
    free(code.memory);
    return kernel;
}

static int64_t attribute_of(const struct kernel *kernel, CUfunction_attribute which)
{
    int value;
    return cuda.cuFuncGetAttribute(&value, which, kernel->function) == CUDA_SUCCESS ? value : -1;
}

static void cuda_resources(struct device *device, struct kernel *kernel, struct resources *resources)
{
    enter(device);
    resources->registers = attribute_of(kernel, CU_FUNC_ATTRIBUTE_NUM_REGS);
    resources->spill_bytes = kernel->spill_bytes;
    resources->local_bytes = attribute_of(kernel, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
    resources->shared_bytes = attribute_of(kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    resources->max_block_threads = attribute_of(kernel, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
}

static size_t cuda_argument_bytes(struct device *device, struct kernel *kernel, int index)
{
    size_t offset, size_bytes;
    enter(device);
    return cuda.parameter_info &&
                   cuda.parameter_info(kernel->function, (size_t)index, &offset, &size_bytes) == CUDA_SUCCESS
               ? size_bytes
               : 0;
}

static void cuda_set_symbol(struct device *device, struct kernel *kernel, const char *name, const void *from,
                            size_t size_bytes)
{
    CUdeviceptr address;
    size_t room_bytes;
    CUstream stream = use_stream(device, 0);
    if (cuda.cuModuleGetGlobal(&address, &room_bytes, kernel->module, name) != CUDA_SUCCESS ||
        room_bytes < size_bytes)
        FAIL(&device->failure, ERROR_INPUT, "the source has no __constant__ variable %s of %zu bytes or more",
             name, size_bytes);
    else
        check(device, cuda.cuMemcpyHtoDAsync(address, from, size_bytes, stream), "set a symbol");
}

static void cuda_free_kernel(struct device *device, struct kernel *kernel)
{
    enter(device);
    if (kernel->module)
        cuda.cuModuleUnload(kernel->module);
    free(kernel);
}

static void cuda_upload(struct device *device, int stream, const struct buffer *to, size_t offset,
                        const void *from, size_t size_bytes)
{
    check(device,
          cuda.cuMemcpyHtoDAsync(address_of(to, offset), from, size_bytes, use_stream(device, stream)),
          "copy in");
}

static void cuda_download(struct device *device, int stream, void *to, const struct buffer *from,
                          size_t offset, size_t size_bytes)
{
    check(device,
          cuda.cuMemcpyDtoHAsync(to, address_of(from, offset), size_bytes, use_stream(device, stream)),
          "copy out");
}

static void cuda_copy(struct device *device, int stream, const struct buffer *to, size_t to_offset,
                      const struct buffer *from, size_t from_offset, size_t size_bytes)
{
    check(device,
          cuda.cuMemcpyAsync(address_of(to, to_offset), address_of(from, from_offset), size_bytes,
                             use_stream(device, stream)),
          "copy");
}

static void cuda_fill(struct device *device, int stream, const struct buffer *buffer, size_t offset,
                      size_t size_bytes, uint8_t value)
{
    check(device,
          cuda.cuMemsetD8Async(address_of(buffer, offset), value, size_bytes, use_stream(device, stream)),
          "fill memory");
}

static void cuda_launch(struct device *device, int stream, struct kernel *kernel,
                        const struct geometry *geometry, const struct argument *arguments, int argument_count)
{
    void *values[LAUNCH_ARGUMENTS_MAX] = {0};
    for (int i = 0; i < argument_count; i++)
        values[i] = (void *)(arguments[i].buffer ? &arguments[i].buffer->address : arguments[i].value);
    CUstream queue = use_stream(device, stream);
    if (geometry->shared_bytes > kernel->allowed_shared_bytes) {
        check(device,
              cuda.cuFuncSetAttribute(kernel->function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                      (int)geometry->shared_bytes),
              "reserve shared memory");
        kernel->allowed_shared_bytes = geometry->shared_bytes;
    }
    unsigned blocks[3], threads[3], shared_bytes = (unsigned)geometry->shared_bytes;
    for (int i = 0; i < 3; i++) {
        blocks[i] = (unsigned)geometry->blocks[i];
        threads[i] = (unsigned)geometry->threads[i];
    }
    check(device,
          geometry->is_cooperative
              ? cuda.cuLaunchCooperativeKernel(kernel->function, blocks[0], blocks[1], blocks[2], threads[0],
                                               threads[1], threads[2], shared_bytes, queue, values)
              : cuda.cuLaunchKernel(kernel->function, blocks[0], blocks[1], blocks[2], threads[0], threads[1],
                                    threads[2], shared_bytes, queue, values, NULL),
          "launch a kernel");
}

static void *cuda_native_stream(struct device *device, int stream)
{
    return use_stream(device, stream);
}

static void cuda_adopt_stream(struct device *device, int stream, void *const *native)
{
    struct state *state = device->state;
    state->adopted[stream] = native;
}

static void cuda_record(struct device *device, int stream, int event)
{
    check(device, cuda.cuEventRecord(event_of(device, event), use_stream(device, stream)), "record an event");
}

static void cuda_stream_wait(struct device *device, int stream, int event)
{
    check(device, cuda.cuStreamWaitEvent(use_stream(device, stream), event_of(device, event), 0),
          "join streams");
}

static void cuda_host_wait(struct device *device, int event)
{
    check(device, cuda.cuEventSynchronize(event_of(device, event)), "run");
}

static double cuda_elapsed_ms(struct device *device, int first_event, int second_event)
{
    float elapsed_ms = 0;
    check(device,
          cuda.cuEventElapsedTime(&elapsed_ms, event_of(device, first_event), event_of(device, second_event)),
          "read a timer");
    return elapsed_ms;
}

static void cuda_finish(struct device *device)
{
    struct state *state = enter(device);
    for (int i = 0; i < DEVICE_STREAMS; i++) {
        if (state->is_busy[i])
            check(device, cuda.cuStreamSynchronize(state->streams[i]), "run");
        state->is_busy[i] = false;
    }
}

const struct backend_calls cuda_calls = {
    .list = cuda_list,
    .open = cuda_open,
    .close = cuda_close,
    .allocate = cuda_allocate,
    .free = cuda_free,
    .pin = cuda_pin,
    .unpin = cuda_unpin,
    .compile = cuda_compile_kernel,
    .free_kernel = cuda_free_kernel,
    .resources = cuda_resources,
    .argument_bytes = cuda_argument_bytes,
    .set_symbol = cuda_set_symbol,
    .upload = cuda_upload,
    .download = cuda_download,
    .copy = cuda_copy,
    .fill = cuda_fill,
    .launch = cuda_launch,
    .native_stream = cuda_native_stream,
    .adopt_stream = cuda_adopt_stream,
    .record = cuda_record,
    .stream_wait = cuda_stream_wait,
    .host_wait = cuda_host_wait,
    .elapsed_ms = cuda_elapsed_ms,
    .finish = cuda_finish,
};
