/* A signal-processing block, read from its name and parameters. It belongs to no device. */
#pragma once

#include "harness/base/error.h"
#include "kernels/dsp/operations.h"
#include "reference/dsp_design.h"

/* The last two occur only in the table of operations. */
enum sample_type { TYPE_NONE, TYPE_FLOAT, TYPE_COMPLEX, TYPE_INT, TYPE_BYTE, TYPE_PREVIOUS, TYPE_SPLIT };
enum family {
    FAMILY_ELEMENTWISE,
    FAMILY_FFT,
    FAMILY_FIR,
    FAMILY_FFT_FILTER,
    FAMILY_COSTAS,
    FAMILY_TAPS,
    FAMILY_KERNEL
};

#define NAME_OPERATION(name, ...) OPERATION_##name,
enum operation { OPERATIONS(NAME_OPERATION) OPERATION_COUNT };

enum { ENDLESS = -1, TAPS_MAX = 1 << 20 };

struct block {
    const char *name;
    enum family family;
    int input_count, output_count;
    enum sample_type input_type, output_type;
    bool is_type_open; /* it takes either type, and none was given */
    bool uses_trigonometry;
    int64_t length; /* of a source; else ENDLESS */

    enum operation operation;
    struct constants constants;
    uint64_t waveform_phase; /* the part of a source's phase that makes a sine of its cosine */

    int64_t frame; /* the size of an FFT, or the streams of a Costas block; else 1 */
    struct window window;
    bool is_reverse, is_shifted;

    int64_t decimation, tap_count;
    bool has_complex_taps;
    cf *taps;

    int order;
    double loop_bandwidth;

    char *source, *entry; /* of a user's kernel */
    char warning[512];    /* about its taps */
};

/* Reads KEY=VALUE words. A relative `file` is sought in `directory`, which may be NULL. */
struct block *block_create(const char *name, const char *const *words, int word_count, const char *directory,
                           struct error *error);
void block_destroy(struct block *block);

/* Makes a block whose type is open take floats. */
void block_take_floats(struct block *block);

/* The name of each kind of block in turn, and then NULL. */
const char *block_kind_name(size_t index);
bool block_is_filter(const char *name);

int64_t sample_bytes(enum sample_type type);
const char *sample_type_name(enum sample_type type);
