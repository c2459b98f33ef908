/* One interface to CUDA, OpenCL and the host.
 *
 * Work is queued on numbered streams. The first failure is kept, later calls do nothing, and
 * device_finish reports it; so a caller queues a whole sequence and checks once. */
#pragma once

#include "harness/device/info.h"

enum {
    GUARD_BYTES = 4096, /* allocated before and after every buffer */
    DEVICE_STREAMS = 4,
    DEVICE_EVENTS = 64,
    LAUNCH_ARGUMENTS_MAX = 32,
};

struct device;
struct kernel;

/* Device memory. Offsets count from the first byte after the leading guard, and may reach into both guards.
 */
struct buffer {
    int64_t size_bytes;
    uint64_t address;    /* CUDA: of byte 0 */
    void *whole, *inner; /* OpenCL and host: with and without the leading guard */
};

/* Host memory, with guards before and after `data`. Pinned memory is the kind that a GPU copies directly. */
struct host_memory {
    uint8_t *data;
    int64_t size_bytes;
    bool is_pinned;
    void *handle;
};

struct argument {
    const struct buffer *buffer; /* or NULL for a value */
    const void *value;           /* NULL too for OpenCL local memory of that size */
    size_t value_bytes;
};

struct geometry {
    int64_t blocks[3];    /* 0 in the second or third place counts as 1 */
    int64_t threads[3];   /* of a block; likewise */
    int64_t shared_bytes; /* dynamic shared memory; CUDA only */
    bool is_cooperative;  /* all blocks run at once, and so may wait for each other; CUDA only */
};

/* What to compile. */
struct build {
    const char *source, *entry;

    /* For a user's kernel, the compiler's further options, ended by NULL. Its entry may then be a C++ name.
     */
    const char *const *options;
};

/* What the compiler gave a kernel. A figure that the back end does not tell is -1. */
struct resources {
    int64_t registers, spill_bytes, local_bytes; /* of a thread */
    int64_t shared_bytes;                        /* of a block, without the dynamic part */
    int64_t max_block_threads;
};

/* Compiles CUDA source into the disk cache without a card. Other back ends have nothing to do. */
bool device_compile_ahead(const struct device_info *info, const char *source, struct error *error);
bool device_build_ahead(const struct device_info *info, const struct build *build, struct error *error);

/* The same for a CUDA card only, with what the compiler gave the kernel. */
bool device_resources_ahead(const struct device_info *info, const struct build *build,
                            struct resources *resources, struct error *error);

struct device *device_create(const struct device_info *info, struct error *error);
void device_destroy(struct device *device);
const struct device_info *device_describe(const struct device *device);

bool device_allocate(struct device *device, int64_t size_bytes, struct buffer *buffer, struct error *error);
void device_free(struct device *device, struct buffer *buffer);

/* Allocates unless the buffer, which may be empty, is large enough. Freeing waits for the work that uses it.
 */
bool device_reserve(struct device *device, int64_t size_bytes, struct buffer *buffer, struct error *error);

bool device_allocate_host(struct device *device, int64_t size_bytes, bool is_pinned,
                          struct host_memory *memory, struct error *error);
void device_free_host(struct device *device, struct host_memory *memory);

/* What CUDA knows of some memory. Asking does not start CUDA: until something has, all memory is pageable. */
struct memory_place {
    enum { PLACE_PAGEABLE, PLACE_PINNED, PLACE_MANAGED, PLACE_CARD } kind;
    int card;           /* the N of cuda:N */
    int64_t room_bytes; /* from the address to the end of its allocation, unless it is pageable */
};
struct memory_place device_locate(const void *address);

/* Someone else's memory as a buffer of a CUDA device or the host. It has no guards, and is not freed. */
struct buffer device_borrow(const void *address, int64_t size_bytes);

/* The other way: a buffer's address, for someone else. */
void *device_pointer(const struct buffer *buffer);

/* Compiles self-contained source. On failure the error holds the compiler's log. */
struct kernel *device_compile(struct device *device, const char *source, const char *entry,
                              struct error *error);
struct kernel *device_build(struct device *device, const struct build *build, struct error *error);
void device_free_kernel(struct device *device, struct kernel *kernel);
struct resources device_resources(struct device *device, struct kernel *kernel);

/* The size of a kernel's argument; 0 past the last, or where the driver does not say. */
size_t device_argument_bytes(struct device *device, struct kernel *kernel, int index);

/* Copies into a __constant__ or __device__ variable of a CUDA kernel's source, on stream 0. */
bool device_set_symbol(struct device *device, struct kernel *kernel, const char *name, const void *from,
                       int64_t size_bytes, struct error *error);

void device_upload(struct device *device, int stream, const struct buffer *to, int64_t offset,
                   const void *from, int64_t size_bytes);
void device_download(struct device *device, int stream, void *to, const struct buffer *from, int64_t offset,
                     int64_t size_bytes);
void device_copy(struct device *device, int stream, const struct buffer *to, int64_t to_offset,
                 const struct buffer *from, int64_t from_offset, int64_t size_bytes);
void device_fill(struct device *device, int stream, const struct buffer *buffer, int64_t offset,
                 int64_t size_bytes, uint8_t value);
void device_launch(struct device *device, int stream, struct kernel *kernel, const struct geometry *geometry,
                   const struct argument *arguments, int argument_count);

/* The driver's own handle (a CUstream or a cl_command_queue), for a library that queues work itself. */
void *device_native_stream(struct device *device, int stream);

/* CUDA only. Work for `stream` goes to someone else's CUstream, *native, until a call with NULL.
 * device_finish does not wait for that stream. */
void device_adopt_stream(struct device *device, int stream, void *const *native);

/* Events are numbered. Recording one again replaces it. */
void device_record(struct device *device, int stream, int event);
void device_stream_wait(struct device *device, int stream, int event);
void device_host_wait(struct device *device, int event);

/* The device's time between two events that have happened. */
double device_elapsed_ms(struct device *device, int first_event, int second_event);

/* Reports the first failure since the previous report, and forgets it. device_finish first waits for all
 * streams. */
bool device_report(struct device *device, struct error *error);
bool device_finish(struct device *device, struct error *error);
