/* A stage is one block, or several elementwise ones fused, made ready for a device. Streams and timed
 * variants run the same stages.
 *
 * Only a Costas loop has state. The others are given the samples before the new ones, and where they are in
 * the stream. The first failure is kept, as in a plan. */
#pragma once

#include "harness/base/values.h"
#include "harness/device/device.h"
#include "reference/dsp_block.h"

enum {
    STAGE_NODES_MAX = 8,
    STAGE_PORTS_MAX = 2 * STAGE_NODES_MAX,
    STAGE_KERNELS_MAX = 3,
    STAGE_TABLES_MAX = 6
};

/* A block and the numbers of the wires that it reads and writes. */
struct node {
    const struct block *block;
    int inputs[2], outputs[2];
};

struct port {
    int wire;
    enum sample_type type;
};

/* Zero is the default of each. */
struct stage_settings {
    int64_t block_size, items, fft_size, resident_threads;
    int threads;      /* of the host */
    bool is_prompt;   /* an FFT filter holds back no more samples than GNU Radio's does */
    bool is_baseline; /* the libraries wherever they have the operation; and one host thread, as in GNU Radio
                       */
};

struct stage_settings stage_settings_of(const struct values *params);

/* One call. Each input holds `lead` earlier samples and then `count` new ones. */
struct work {
    int stream;
    const struct buffer *inputs[STAGE_PORTS_MAX], *outputs[STAGE_PORTS_MAX];
    int64_t lead;     /* the stage's history, or all that there has been */
    int64_t count;    /* a multiple of the granule, except at the end */
    int64_t position; /* of the first new sample in the stream */
};

struct stage {
    /* Set by the caller. */
    struct device_info info;
    struct stage_settings settings;
    int64_t capacity; /* the largest count */
    int node_count, input_count, output_count;
    struct node nodes[STAGE_NODES_MAX];
    struct port inputs[STAGE_PORTS_MAX], outputs[STAGE_PORTS_MAX];

    /* Set by stage_describe. */
    const struct block *block; /* the first */
    int64_t granule, history;
    int64_t hop;    /* the new samples in one FFT */
    bool is_primed; /* a Costas loop was given a phase before its stream began */
    bool (*run)(struct stage *stage, const struct work *work, struct error *error);
    struct values constants;
    int kernel_count;
    struct stage_kernel {
        char *source;
        const char *entry;
        struct kernel *compiled;
    } kernels[STAGE_KERNELS_MAX];
    struct stage_table {
        void *data; /* NULL for a device's working space */
        int64_t size_bytes;
        int64_t hop_bytes; /* working space for each hop of the capacity */
        struct buffer buffer;
    } tables[STAGE_TABLES_MAX];
    struct transform *transform;
    struct error failure;

    struct device *device;
};

/* Works out kernels and tables. It touches no device, and does not need the capacity yet. */
bool stage_describe(struct stage *stage, struct error *error);
bool stage_open(struct stage *stage, struct device *device, struct error *error);
void stage_release(struct stage *stage);

int64_t stage_output_count(const struct stage *stage, const struct work *work);

/* What each family of blocks describes itself with. */
void elementwise_describe(struct stage *stage); /* "variants/dsp/elementwise.c" */
void fir_describe(struct stage *stage);         /* "variants/dsp/fir.c" */
void fft_describe(struct stage *stage);         /* "variants/dsp/fft.c" */
void fft_filter_describe(struct stage *stage);
void costas_describe(struct stage *stage);      /* "variants/dsp/costas.c" */
void user_kernel_describe(struct stage *stage); /* "variants/dsp/user_kernel.c" */

/* Comes before stage_describe. It compiles the kernel, and holds the block to its arguments' types, or gives
 * it those. */
bool user_kernel_open(struct stage *stage, struct block *block, struct device *device, struct error *error);

/* Takes up the new constants of an open stage's blocks. */
bool elementwise_update(struct stage *stage, struct error *error);

/* Sets the phase of one loop, for its next sample. `position` is that of the next call. */
bool costas_set_phase(struct stage *stage, int64_t position, int64_t loop, double radians,
                      struct error *error);

bool stage_is_host(const struct stage *stage);

/* The most shared memory that a kernel may declare. */
int64_t stage_shared_bytes(const struct stage *stage);

/* The host's threads for work of about this many operations. */
int stage_threads(const struct stage *stage, int64_t operations);

/* The new samples that come before the first one that decimation keeps. */
int64_t stage_skip(const struct stage *stage, const struct work *work);

/* Defines a constant for the kernels, as `setting` or else `fallback`, and returns it. */
int64_t stage_define(struct stage *stage, const char *name, int64_t setting, int64_t fallback);
void stage_kernel(struct stage *stage, const char *preface, const char *path, const char *entry);

/* Zeroed memory for the caller to fill, which a device gets a copy of. NULL is a failure. */
void *stage_table(struct stage *stage, int index, int64_t size_bytes);

/* Launches enough blocks for `threads`. */
void stage_launch(struct stage *stage, const struct work *work, int kernel, int64_t threads,
                  const struct argument *arguments, int argument_count);
#define PASS(...) (struct argument[]){__VA_ARGS__}, (int)COUNT_OF(((struct argument[]){__VA_ARGS__}))
#define AS_BUFFER(pointer) ((struct argument){.buffer = (pointer)})
#define AS_TABLE(stage, index) AS_BUFFER(&(stage)->tables[index].buffer)
#define AS_VALUE(type, number) \
    ((struct argument){.value = &(type){(type)(number)}, .value_bytes = sizeof(type)})
#define AS_INT(number) AS_VALUE(int32_t, number)

/* Marks a host loop to be compiled for each vector width, and chosen at run time. */
#if defined(__x86_64__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif
