/* A user's kernel, read from a file in the T1 format. docs/specs.md describes it.
 *
 * It is a variant, by itself of the workload "user". The parameters of its points are levels in its space,
 * and size_x, size_y and size_z in their shapes replace the elements of its "ProblemSize". */
#pragma once

#include <limits.h>

#include "harness/base/digest.h"
#include "harness/catalog/user_workload.h"
#include "harness/plan/plan.h"
#include "harness/space/space.h"
#include "harness/spec/fill.h"

enum { SPEC_OPTIONS_MAX = 64, LAUNCHES_MAX = PLAN_KERNELS_MAX, METRICS_MAX = 16 };

/* An expression, and its place in the file for errors. */
struct formula {
    struct expression *expression; /* NULL if the spec has none */
    const cJSON *item;
};

enum memory_kind { MEMORY_SCALAR, MEMORY_VECTOR, MEMORY_LOCAL, MEMORY_SYMBOL };

struct spec_argument {
    char name[VALUE_NAME_BYTES];
    const cJSON *item;
    struct element_type type;
    enum memory_kind memory;
    bool is_symbol; /* copied to the CUDA variable of its name; a vector is passed as well */
    bool is_read, is_written;
    struct formula formula; /* a scalar's value, or else the size */
    struct fill fill;

    bool is_output;    /* it is written, and what it then holds matters */
    bool is_inspected; /* by the checking kernel */
    bool is_compared;  /* with `sum`, `expected`, or else what the reference writes */
    struct formula sum;
    struct fill expected;
    struct tolerance tolerance;
};

struct spec_launch {
    const char *entry, *stage;
    const cJSON *files; /* a name, or a list of them */
    char *text;         /* after spec_read_files, with its own headers written out */
    struct formula local_size[3], extent[3], grid_divisors[3], shared_bytes, repeats;
    enum {
        GRID_OF_BLOCKS,
        GRID_OF_THREADS,
        GRID_OF_OWN_PROBLEM,
        GRID_OF_PROBLEM
    } grid;                                              /* what `extent` is */
    int argument_count, arguments[LAUNCH_ARGUMENTS_MAX]; /* places among the spec's */
};

/* Launches in order, on the same buffers. */
struct spec_program {
    enum backend backend;
    int launch_count; /* 0 if the spec has no such program */
    struct spec_launch launches[LAUNCHES_MAX];
    char *options[SPEC_OPTIONS_MAX + 1];
};

struct spec_metric {
    const char *name;
    struct formula formula;
    bool uses_energy;
    bool is_maximised; /* it falls as the time or the energy rises */
};

struct spec {
    struct variant variant;
    struct values shape; /* the file's own */
    char path[PATH_MAX];
    struct json_file file;

    struct space space; /* its points are listed by spec_enumerate */
    struct datum defaults[VALUES_MAX];
    int condition_count;
    struct formula *conditions;
    int problem_rank;
    struct formula problem_size[3];
    bool problem_varies[3]; /* from point to point, so that it is no part of the shape */

    struct spec_program tuned, reference, checker;
    struct datum reference_params[VALUES_MAX];
    int argument_count;
    struct spec_argument arguments[LAUNCH_ARGUMENTS_MAX];

    struct formula bytes, operations;
    enum operation_type operation_type;
    int metric_count;
    struct spec_metric metrics[METRICS_MAX];

    /* After spec_read_files. Paths are relative to the spec's folder, unless it gives them whole. */
    cJSON *sources;    /* texts by path, the spec's first */
    cJSON *data_files; /* size and date by path */
    struct digest sources_hash, data_hash;
    struct digest headers_hash; /* of those that the compiler reads itself; "" if there are none */
};

/* Reads and checks the spec itself, and no file that it names. Errors give a line and column. */
struct spec *spec_load(const char *path, struct error *error);
void spec_destroy(struct spec *spec);

bool spec_enumerate(struct spec *spec, struct error *error);

/* Reads the kernels and their headers, and measures the data files. A spec can run only after this. */
bool spec_read_files(struct spec *spec, struct error *error);

/* Fails, with the position, if a size, a scalar or a metric cannot be computed for some point at this shape.
 * After spec_read_files, also if a data file has another size, or the host is too small. */
bool spec_check(const struct spec *spec, const struct values *shape, struct error *error);

/* NULL for a built-in variant. */
const struct spec *spec_of(const struct variant *variant);

/* At the file's own shape. */
struct point spec_point(const struct spec *spec, const int levels[VALUES_MAX], uint64_t seed);

bool spec_is_verified(const struct spec *spec);

/* Adds to a timed record its rate and its metrics. What the spec does not give of the work is NAN. */
struct spec_work {
    double bytes, operations;
};
struct spec_work spec_add_figures(const struct point *point, cJSON *record);

/* The plan of the reference, or of the checking kernel, for a point. Like the point's own, it has a buffer
 * for each vector, whose name is the argument's very string. The checker's has one more, its int32 count of
 * faults. */
struct plan *spec_plan(const struct point *point, const struct spec_program *program,
                       const struct device_info *device, struct error *error);
