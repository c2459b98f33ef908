/* The host as a device: every call happens at once, and events read the monotonic clock. */
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "harness/base/clock.h"
#include "harness/base/embedded.h"
#include "harness/base/text.h"
#include "harness/device/backend.h"
#include "harness/device/c_compiler.h"
#include "harness/device/host.h"

static int cpu_list(struct device_info devices[DEVICES_MAX], struct error *why_none)
{
    (void)why_none;
    struct device_info *info = &devices[0];
    info->compute_units = omp_get_max_threads();
    host_processor_name("/proc/cpuinfo", info->name, sizeof info->name);
    text_append(info->name, sizeof info->name, " (%d thread%s)", info->compute_units,
                info->compute_units == 1 ? "" : "s");
    struct utsname system;
    if (uname(&system) == 0)
        text_format(info->driver, sizeof info->driver, "%s %s", system.sysname, system.machine);
#ifdef __clang__
    text_copy(info->compiler, sizeof info->compiler, __VERSION__);
#else
    text_copy(info->compiler, sizeof info->compiler, "gcc " __VERSION__);
#endif
    text_copy(info->flags, sizeof info->flags, build_flags);
    info->has_double = true;
    info->memory_bytes = info->max_buffer_bytes = host_memory_bytes();
    info->cache_bytes = host_assumed_cache_bytes();
    return 1;
}

static void cpu_open(struct device *device)
{
    device->state = allocate(DEVICE_EVENTS, sizeof(double), &device->failure);
}

static void cpu_close(struct device *device)
{
    free(device->state);
}

static void cpu_allocate(struct device *device, int64_t whole_bytes, struct buffer *buffer)
{
    buffer->whole = aligned_alloc(GUARD_BYTES, (size_t)round_up(whole_bytes, GUARD_BYTES));
    if (buffer->whole)
        buffer->inner = (char *)buffer->whole + GUARD_BYTES;
    else
        FAIL_MEMORY(&device->failure);
}

static void cpu_free(struct device *device, struct buffer *buffer)
{
    (void)device;
    free(buffer->whole);
}

struct kernel {
    host_function *function;
};

/* Only a user's source, which comes with options, is C. */
static struct kernel *cpu_compile(struct device *device, const struct build *build)
{
    struct error fault;
    FAIL(&fault, ERROR_INPUT, "the device cpu cannot run the kernel %s; use cuda:N or opencl:N",
         build->entry);
    host_function *function = build->options ? c_compile(&device->info, build, &fault) : NULL;
    struct kernel *kernel = function ? allocate(1, sizeof *kernel, &fault) : NULL;
    if (kernel)
        kernel->function = function;
    else
        device->failure = fault;
    return kernel;
}

static void cpu_free_kernel(struct device *device, struct kernel *kernel)
{
    (void)device;
    free(kernel);
}

static void cpu_resources(struct device *device, struct kernel *kernel, struct resources *resources)
{
    (void)device, (void)kernel, (void)resources;
}

static void cpu_launch(struct device *device, int stream, struct kernel *kernel,
                       const struct geometry *geometry, const struct argument *arguments, int argument_count)
{
    (void)device, (void)stream, (void)geometry;
    c_call(kernel->function, arguments, argument_count);
}

static void cpu_upload(struct device *device, int stream, const struct buffer *to, size_t offset,
                       const void *from, size_t size_bytes)
{
    (void)device, (void)stream;
    memcpy((char *)to->whole + offset, from, size_bytes);
}

static void cpu_download(struct device *device, int stream, void *to, const struct buffer *from,
                         size_t offset, size_t size_bytes)
{
    (void)device, (void)stream;
    memcpy(to, (char *)from->whole + offset, size_bytes);
}

static void cpu_copy(struct device *device, int stream, const struct buffer *to, size_t to_offset,
                     const struct buffer *from, size_t from_offset, size_t size_bytes)
{
    (void)device, (void)stream;
    memcpy((char *)to->whole + to_offset, (char *)from->whole + from_offset, size_bytes);
}

static void cpu_fill(struct device *device, int stream, const struct buffer *buffer, size_t offset,
                     size_t size_bytes, uint8_t value)
{
    (void)device, (void)stream;
    memset((char *)buffer->whole + offset, value, size_bytes);
}

static void cpu_record(struct device *device, int stream, int event)
{
    (void)stream;
    double *times_ms = device->state;
    times_ms[event] = clock_now_ms();
}

static double cpu_elapsed_ms(struct device *device, int first_event, int second_event)
{
    const double *times_ms = device->state;
    return times_ms[second_event] - times_ms[first_event];
}

/* Nothing is ever pending, so there is nothing to wait for. */
static void cpu_stream_wait(struct device *device, int stream, int event)
{
    (void)device, (void)stream, (void)event;
}

static void cpu_host_wait(struct device *device, int event)
{
    (void)device, (void)event;
}

static void cpu_finish(struct device *device)
{
    (void)device;
}

const struct backend_calls cpu_calls = {
    .list = cpu_list,
    .open = cpu_open,
    .close = cpu_close,
    .allocate = cpu_allocate,
    .free = cpu_free,
    .compile = cpu_compile,
    .free_kernel = cpu_free_kernel,
    .resources = cpu_resources,
    .launch = cpu_launch,
    .upload = cpu_upload,
    .download = cpu_download,
    .copy = cpu_copy,
    .fill = cpu_fill,
    .record = cpu_record,
    .stream_wait = cpu_stream_wait,
    .host_wait = cpu_host_wait,
    .elapsed_ms = cpu_elapsed_ms,
    .finish = cpu_finish,
};
