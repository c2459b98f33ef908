#include "harness/device/device.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/device/backend.h"

static bool is_healthy(const struct device *device)
{
    return device->failure.kind == ERROR_NONE;
}

bool device_report(struct device *device, struct error *error)
{
    if (is_healthy(device))
        return true;
    *error = device->failure;
    device->failure.kind = ERROR_NONE;
    return false;
}

struct device *device_create(const struct device_info *info, struct error *error)
{
    struct device *device = allocate(1, sizeof *device, error);
    if (!device)
        return NULL;
    device->info = *info;
    device->calls = backend_calls_of(info->backend);
    device->calls->open(device);
    if (device_report(device, error))
        return device;
    error_prefix(error, "cannot open %s", info->id);
    device_destroy(device);
    return NULL;
}

void device_destroy(struct device *device)
{
    if (device && device->state)
        device->calls->close(device);
    free(device);
}

const struct device_info *device_describe(const struct device *device)
{
    return &device->info;
}

bool device_allocate(struct device *device, int64_t size_bytes, struct buffer *buffer, struct error *error)
{
    *buffer = (struct buffer){.size_bytes = size_bytes};
    device->calls->allocate(device, size_bytes + 2 * GUARD_BYTES, buffer);
    if (device_report(device, error))
        return true;
    error_prefix(error, "cannot allocate %s on %s", text_bytes((double)size_bytes).text, device->info.id);
    device_free(device, buffer);
    return false;
}

void device_free(struct device *device, struct buffer *buffer)
{
    if (buffer->address || buffer->whole)
        device->calls->free(device, buffer);
    *buffer = (struct buffer){0};
}

bool device_reserve(struct device *device, int64_t size_bytes, struct buffer *buffer, struct error *error)
{
    if (size_bytes <= buffer->size_bytes)
        return true;
    device_free(device, buffer);
    return device_allocate(device, size_bytes, buffer, error);
}

bool device_allocate_host(struct device *device, int64_t size_bytes, bool is_pinned,
                          struct host_memory *memory, struct error *error)
{
    *memory = (struct host_memory){.size_bytes = size_bytes, .is_pinned = is_pinned && device->calls->pin};
    int64_t whole_bytes = round_up(size_bytes + 2 * GUARD_BYTES, GUARD_BYTES);
    uint8_t *whole = memory->is_pinned ? device->calls->pin(device, whole_bytes, &memory->handle)
                                       : aligned_alloc(GUARD_BYTES, (size_t)whole_bytes);
    if (whole) {
        memory->data = whole + GUARD_BYTES;
        return true;
    }
    if (device_report(device, error))
        FAIL_MEMORY(error);
    error_prefix(error, "cannot allocate %s on the host", text_bytes((double)size_bytes).text);
    return false;
}

void device_free_host(struct device *device, struct host_memory *memory)
{
    if (memory->data && memory->is_pinned)
        device->calls->unpin(device, memory->data - GUARD_BYTES, memory->handle);
    else if (memory->data)
        free(memory->data - GUARD_BYTES);
    *memory = (struct host_memory){0};
}

struct buffer device_borrow(const void *address, int64_t size_bytes)
{
    return (struct buffer){.size_bytes = size_bytes,
                           .address = (uintptr_t)address,
                           .whole = (char *)address - GUARD_BYTES,
                           .inner = (void *)address};
}

void *device_pointer(const struct buffer *buffer)
{
    void *pointer = buffer->inner;
    if (buffer->address)
        memcpy(&pointer, &buffer->address, sizeof pointer);
    return pointer;
}

bool device_build_ahead(const struct device_info *info, const struct build *build, struct error *error)
{
    struct resources resources;
    return info->backend != BACKEND_CUDA || device_resources_ahead(info, build, &resources, error);
}

bool device_compile_ahead(const struct device_info *info, const char *source, struct error *error)
{
    return device_build_ahead(info, &(struct build){.source = source}, error);
}

struct kernel *device_compile(struct device *device, const char *source, const char *entry,
                              struct error *error)
{
    return device_build(device, &(struct build){.source = source, .entry = entry}, error);
}

struct kernel *device_build(struct device *device, const struct build *build, struct error *error)
{
    struct kernel *kernel = device->calls->compile(device, build);
    if (device_report(device, error))
        return kernel;
    device_free_kernel(device, kernel);
    return NULL;
}

void device_free_kernel(struct device *device, struct kernel *kernel)
{
    if (kernel)
        device->calls->free_kernel(device, kernel);
}

struct resources device_resources(struct device *device, struct kernel *kernel)
{
    struct resources resources = {-1, -1, -1, -1, -1};
    device->calls->resources(device, kernel, &resources);
    return resources;
}

size_t device_argument_bytes(struct device *device, struct kernel *kernel, int index)
{
    return device->calls->argument_bytes ? device->calls->argument_bytes(device, kernel, index) : 0;
}

bool device_set_symbol(struct device *device, struct kernel *kernel, const char *name, const void *from,
                       int64_t size_bytes, struct error *error)
{
    if (!device->calls->set_symbol)
        return FAIL(error, ERROR_INPUT, "%s is a symbol, which only CUDA has; make it a Vector", name);
    device->calls->set_symbol(device, kernel, name, from, (size_t)size_bytes);
    return device_finish(device, error);
}

static size_t whole_offset(const struct buffer *buffer, int64_t offset, int64_t size_bytes)
{
    assert(offset >= -GUARD_BYTES && offset + size_bytes <= buffer->size_bytes + GUARD_BYTES);
    return (size_t)(offset + GUARD_BYTES);
}

void device_upload(struct device *device, int stream, const struct buffer *to, int64_t offset,
                   const void *from, int64_t size_bytes)
{
    if (is_healthy(device) && size_bytes > 0)
        device->calls->upload(device, stream, to, whole_offset(to, offset, size_bytes), from,
                              (size_t)size_bytes);
}

void device_download(struct device *device, int stream, void *to, const struct buffer *from, int64_t offset,
                     int64_t size_bytes)
{
    if (is_healthy(device) && size_bytes > 0)
        device->calls->download(device, stream, to, from, whole_offset(from, offset, size_bytes),
                                (size_t)size_bytes);
}

void device_copy(struct device *device, int stream, const struct buffer *to, int64_t to_offset,
                 const struct buffer *from, int64_t from_offset, int64_t size_bytes)
{
    if (is_healthy(device) && size_bytes > 0)
        device->calls->copy(device, stream, to, whole_offset(to, to_offset, size_bytes), from,
                            whole_offset(from, from_offset, size_bytes), (size_t)size_bytes);
}

void device_fill(struct device *device, int stream, const struct buffer *buffer, int64_t offset,
                 int64_t size_bytes, uint8_t value)
{
    if (is_healthy(device) && size_bytes > 0)
        device->calls->fill(device, stream, buffer, whole_offset(buffer, offset, size_bytes),
                            (size_t)size_bytes, value);
}

void device_launch(struct device *device, int stream, struct kernel *kernel, const struct geometry *geometry,
                   const struct argument *arguments, int argument_count)
{
    assert(argument_count <= LAUNCH_ARGUMENTS_MAX);
    struct geometry whole = *geometry;
    for (int axis = 1; axis < 3; axis++) {
        whole.blocks[axis] = max_i64(whole.blocks[axis], 1);
        whole.threads[axis] = max_i64(whole.threads[axis], 1);
    }
    if (is_healthy(device) && whole.blocks[0] > 0)
        device->calls->launch(device, stream, kernel, &whole, arguments, argument_count);
}

void *device_native_stream(struct device *device, int stream)
{
    return device->calls->native_stream ? device->calls->native_stream(device, stream) : NULL;
}

void device_adopt_stream(struct device *device, int stream, void *const *native)
{
    if (device->calls->adopt_stream)
        device->calls->adopt_stream(device, stream, native);
}

void device_record(struct device *device, int stream, int event)
{
    assert(event < DEVICE_EVENTS);
    if (is_healthy(device))
        device->calls->record(device, stream, event);
}

void device_stream_wait(struct device *device, int stream, int event)
{
    if (is_healthy(device))
        device->calls->stream_wait(device, stream, event);
}

void device_host_wait(struct device *device, int event)
{
    if (is_healthy(device))
        device->calls->host_wait(device, event);
}

double device_elapsed_ms(struct device *device, int first_event, int second_event)
{
    return is_healthy(device) ? device->calls->elapsed_ms(device, first_event, second_event) : NAN;
}

bool device_finish(struct device *device, struct error *error)
{
    device->calls->finish(device);
    return device_report(device, error);
}
