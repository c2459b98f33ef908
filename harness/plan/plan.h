/* A plan is the work of one point, written down: buffers, kernels, and steps in order.
 *
 * Making one touches no device, so it is cheap to ask whether a point is supported or what it would compile.
 * The first failure is kept and later calls do nothing, so a descriptor needs no error handling. */
#pragma once

#include "harness/catalog/point.h"
#include "harness/device/device.h"

enum { PLAN_BUFFERS_MAX = 64, PLAN_KERNELS_MAX = 16, PLAN_STAGES_MAX = 16, NO_PORT = -1 };

struct runner;
typedef bool step_function(struct runner *runner, void *state, struct error *error);

struct plan_argument {
    size_t value_bytes; /* 0 for a buffer */
    union {
        int buffer;
        int32_t i32;
        int64_t i64;
        float f32;
        double f64;
    };
    bool is_local; /* value_bytes of OpenCL local memory */
};
#define ARG_BUFFER(id) ((struct plan_argument){.buffer = (id)})
#define ARG_I32(value) ((struct plan_argument){.value_bytes = 4, .i32 = (int32_t)(value)})
#define ARG_I64(value) ((struct plan_argument){.value_bytes = 8, .i64 = (value)})
#define ARG_F32(value) ((struct plan_argument){.value_bytes = 4, .f32 = (value)})
#define ARG_F64(value) ((struct plan_argument){.value_bytes = 8, .f64 = (value)})

/* The last two parameters of plan_launch. */
#define ARGUMENTS(...) \
    (struct plan_argument[]){__VA_ARGS__}, (int)COUNT_OF(((struct plan_argument[]){__VA_ARGS__}))

#define GRID(block_count, block_threads) \
    ((struct geometry){.blocks = {(block_count)}, .threads = {(block_threads)}})

enum step_kind { STEP_UPLOAD, STEP_DOWNLOAD, STEP_CLEAR, STEP_LAUNCH, STEP_CALL, STEP_SIGNAL, STEP_WAIT };

struct step {
    enum step_kind kind;
    int stage, stream;
    int buffer, port, event;
    int64_t host_offset, size_bytes;
    int kernel;
    struct geometry geometry;
    struct plan_argument *arguments;
    int argument_count;
    step_function *function;
};

/* What a caller that holds the data on the device asks of a variant (plan/resident.h). */
struct plan_use {
    bool is_resident; /* the input is there whole, however long it is, so the plan is not to be streamed */
    bool adds;        /* to what the output holds. A variant that can do so sets plan->can_add. */
};

struct plan {
    /* What the variant is asked for. */
    const struct workload *workload;
    struct device_info device;
    struct values shape, params;
    struct footprint footprint;
    struct plan_use use;

    /* What it may set. */
    bool is_pinned;   /* its inputs and outputs are in pinned host memory */
    bool is_streamed; /* copies overlap other work: the host's clock times the whole, with no stages */
    bool is_warm;     /* a host variant whose input is in the cache in real use, and is timed so */
    bool can_add;     /* it heeds use.adds */
    int stream;       /* where the next steps go */

    struct values constants;
    int buffer_count, kernel_count, stage_count;
    struct plan_buffer {
        const char *name;
        int64_t size_bytes;
        int input_port; /* the input that it holds whole and must leave intact, or NO_PORT */
    } buffers[PLAN_BUFFERS_MAX];
    struct plan_kernel {
        char *source;
        const char *entry;
        const char *const *options; /* as in struct build */
    } kernels[PLAN_KERNELS_MAX];
    const char *stages[PLAN_STAGES_MAX];
    int stage;
    size_t step_count;
    struct step *steps;
    void *state;
    void (*release_state)(void *state);

    bool is_declined;
    struct error failure;          /* why it was declined, or what else went wrong */
    const struct variant *variant; /* NULL unless it is a point's plan */
};

/* An empty plan. */
struct plan *plan_create(const struct device_info *device, struct error *error);

/* The variant's plan for a point, held against the device's limits. NULL is a failure; a plan that is
 * declined is returned, with the reason. */
struct plan *plan_for_point(const struct point *point, const struct device_info *device, struct error *error);
struct plan *plan_for_use(const struct point *point, const struct device_info *device, struct plan_use use,
                          struct error *error);
void plan_destroy(struct plan *plan);

bool plan_is_sound(const struct plan *plan);

/* Says why this shape, these parameters or this device cannot be run. It returns false. */
bool plan_decline(struct plan *plan, const char *format, ...) PRINTF_LIKE(2);

/* A dimension, parameter or constant, by name. */
int64_t plan_value(const struct plan *plan, const char *name);

/* Kernels see dimensions, parameters and these constants as macros in capitals. */
void plan_define(struct plan *plan, const char *name, int64_t value);

/* These return ids. A kernel that is named twice with the same constants is compiled once. */
int plan_buffer(struct plan *plan, const char *name, int64_t size_bytes);
int plan_kernel(struct plan *plan, const char *path, const char *entry);

/* A kernel from a whole text, which the plan takes, with options as in struct build. */
int plan_kernel_from_text(struct plan *plan, char *source, const char *entry, const char *const *options);
struct build plan_build(const struct plan *plan, int kernel);

/* Zeroed memory that lives as long as the plan and is passed to its calls. `release` may be NULL. */
void *plan_state(struct plan *plan, size_t size_bytes, void (*release)(void *state));

/* Names the stage that the next steps are timed under. */
void plan_stage(struct plan *plan, const char *name);

/* A new buffer with a whole input copied into it, as the stage "copy_in". */
int plan_copy_in(struct plan *plan, int port);

/* Copies a buffer to a whole output, as the stage "copy_out". */
void plan_copy_out(struct plan *plan, int port, int buffer);

/* Copies between part of an input or output and the start of a buffer. */
void plan_upload(struct plan *plan, int buffer, int port, int64_t host_offset, int64_t size_bytes);
void plan_download(struct plan *plan, int buffer, int port, int64_t host_offset, int64_t size_bytes);

void plan_clear(struct plan *plan, int buffer);
void plan_launch(struct plan *plan, int kernel, struct geometry geometry,
                 const struct plan_argument *arguments, int argument_count);

/* Host code, which reaches memory and the device through plan/runner.h. */
void plan_call(struct plan *plan, step_function *function);

/* Order between streams: a wait holds its stream until the latest signal of that event has happened.
 * Events are numbered from 0 to PLAN_EVENTS - 1; the rest are the runner's timers. */
enum { PLAN_EVENTS = DEVICE_EVENTS / 2 };
void plan_signal(struct plan *plan, int event);
void plan_wait(struct plan *plan, int event);
