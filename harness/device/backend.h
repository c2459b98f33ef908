/* What a back end implements. Only harness/device includes this. */
#pragma once

#include "harness/device/device.h"

struct device {
    struct device_info info;
    const struct backend_calls *calls;
    void *state;
    struct error failure; /* the first since device_finish */
};

/* A call that fails says so in device->failure. Offsets count from the start of the leading guard. */
struct backend_calls {
    int (*list)(struct device_info devices[DEVICES_MAX], struct error *why_none);
    void (*open)(struct device *device);
    void (*close)(struct device *device);
    void (*allocate)(struct device *device, int64_t whole_bytes, struct buffer *buffer);
    void (*free)(struct device *device, struct buffer *buffer);
    void *(*pin)(struct device *device, int64_t whole_bytes,
                 void **handle); /* NULL if there is no such kind */
    void (*unpin)(struct device *device, void *whole, void *handle);
    struct kernel *(*compile)(struct device *device, const struct build *build);
    void (*free_kernel)(struct device *device, struct kernel *kernel);
    void (*resources)(struct device *device, struct kernel *kernel, struct resources *resources);
    size_t (*argument_bytes)(struct device *device, struct kernel *kernel, int index); /* optional */
    void (*set_symbol)(struct device *device, struct kernel *kernel, const char *name, const void *from,
                       size_t size_bytes);
    void (*upload)(struct device *device, int stream, const struct buffer *to, size_t offset,
                   const void *from, size_t size_bytes);
    void (*download)(struct device *device, int stream, void *to, const struct buffer *from, size_t offset,
                     size_t size_bytes);
    void (*copy)(struct device *device, int stream, const struct buffer *to, size_t to_offset,
                 const struct buffer *from, size_t from_offset, size_t size_bytes);
    void (*fill)(struct device *device, int stream, const struct buffer *buffer, size_t offset,
                 size_t size_bytes, uint8_t value);
    void (*launch)(struct device *device, int stream, struct kernel *kernel, const struct geometry *geometry,
                   const struct argument *arguments, int argument_count);
    void *(*native_stream)(struct device *device, int stream);
    void (*adopt_stream)(struct device *device, int stream, void *const *native); /* optional */
    void (*record)(struct device *device, int stream, int event);
    void (*stream_wait)(struct device *device, int stream, int event);
    void (*host_wait)(struct device *device, int event);
    double (*elapsed_ms)(struct device *device, int first_event, int second_event);
    void (*finish)(struct device *device);
};

extern const struct backend_calls cuda_calls, opencl_calls, cpu_calls;

const struct backend_calls *backend_calls_of(enum backend backend);
