/* A workload is a problem with a plain C right answer. harness/workloads/NAME.c defines NAME_workload. */
#pragma once

#include "harness/base/values.h"

struct variant;

enum { PORTS_MAX = 32 };

/* One number of a shape. It is also a flag (--NAME) and a key in experiment files. */
struct dimension {
    const char *name;
    const char *help;
    int64_t default_value, minimum, maximum;
    bool is_implied;          /* left out of a shape while it has its default */
    bool is_distinct;         /* though it is implied, shapes that differ in it do not agree */
    const char *const *words; /* names for its values from 0 on, ended by NULL. Optional. */
};

/* The kinds of arithmetic. Each but the first has a ceiling. */
enum operation_type { OPERATIONS_OTHER, OPERATIONS_INT8, OPERATIONS_FP32, OPERATIONS_FP64, OPERATION_TYPES };
extern const char *const OPERATION_TYPE_NAMES[OPERATION_TYPES + 1]; /* ended by NULL */

/* What a shape asks of a device. */
struct footprint {
    int input_count, output_count;
    int64_t input_bytes[PORTS_MAX], output_bytes[PORTS_MAX];
    int64_t transfer_bytes; /* if the input arrives in pieces, the size of one; else 0 */
    bool is_duplex;         /* the outputs can cross the link while the inputs do, and are about as large */
    double items;           /* in the workload's unit */
    double int8_operations; /* multiplications plus additions that no exact method avoids; 0 if not known */
    double operations;      /* or those of another type, as the plain formula has them */
    enum operation_type operation_type;
};

/* One input, with what is needed to check an answer to it. */
struct problem {
    const struct workload *workload;
    struct values shape;
    const char *pattern;
    uint64_t seed;
    struct footprint footprint;
    void *inputs[PORTS_MAX];
    void *expected;           /* one allocation, made by expect and freed by the core */
    const char *verification; /* set by expect: "full", or the name of a cheaper method */
    int64_t unwritten_bytes;  /* set by expect, if the answer is shorter than the outputs */
};

struct workload {
    const char *name;
    const char *summary;
    bool is_default;
    bool is_exact;         /* right answers are equal bit for bit */
    bool is_float_bound;   /* by floating-point arithmetic, so far from the link that plots leave that out */
    bool has_linked_sizes; /* its other dimensions go with its length, as a square's sides do */
    const char *unit;      /* what a rate counts, in the plural */

    /* Each list ends with a zeroed element. */
    const struct dimension *dimensions;
    const char *length;           /* the dimension that sweeps vary */
    const int64_t *sweep_lengths; /* for a plain --sweep */
    const char *const *patterns;  /* kinds of input; the first is the default */
    const char *const *awkward;   /* shapes for compare, as JSON objects */

    /* A user's workload (catalog/user_workload.h) lists its variants, in order. NULL for a built-in one. */
    const struct variant *const *steps;

    /* A fixed rate that tables and plots compare with at the default shape. Optional. */
    const char *yardstick_name;
    double yardstick_rate;

    /* Sizes a shape whose dimensions are each in range, or says why it is no good. */
    bool (*measure)(const struct values *shape, struct footprint *footprint, struct error *error);
    void (*generate)(struct problem *problem);
    bool (*expect)(struct problem *problem, struct error *error);

    /* On a mismatch the error, of kind ERROR_WRONG, says where it is and gives both values. */
    bool (*check)(const struct problem *problem, void *const outputs[], struct error *error);

    /* How far an answer that passed the check is from the reference. It is logged with the time. Optional. */
    double (*relative_error)(const struct problem *problem, void *const outputs[]);
};

/* Ends with NULL. The build generates it from the files present. */
extern const struct workload *const all_workloads[];

/* The default workload for a NULL name. */
const struct workload *workload_find(const char *name, struct error *error);
const struct dimension *workload_dimension(const struct workload *workload, const char *name,
                                           struct error *error);

/* The workload's own copy of a pattern's name, or its default for NULL. */
const char *workload_pattern(const struct workload *workload, const char *name, struct error *error);

bool dimension_check(const struct dimension *dimension, int64_t value, struct error *error);

/* The value that one of a dimension's words stands for. */
bool dimension_read_word(const struct dimension *dimension, const char *word, int64_t *value,
                         struct error *error);

/* A whole number or a word, in range. */
bool dimension_read(const struct dimension *dimension, const cJSON *item, int64_t *value,
                    struct error *error);

/* A complete shape, from an object of given dimensions. */
bool workload_read_shape(const struct workload *workload, const cJSON *object, struct values *shape,
                         struct error *error);

/* Checks the given dimensions and adds the others' defaults, in the workload's order. */
bool workload_complete_shape(const struct workload *workload, const struct values *given,
                             struct values *shape, struct error *error);

/* True if two shapes differ in nothing but implied dimensions that are not distinct and, when `any_length`,
 * their length. */
bool workload_shapes_agree(const struct workload *workload, const struct values *a, const struct values *b,
                           bool any_length);

int64_t footprint_input_bytes(const struct footprint *footprint);
int64_t footprint_output_bytes(const struct footprint *footprint);
