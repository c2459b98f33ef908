/* A user's kernel, read from a file in the T1 format. docs/tuning.md describes it.
 *
 * It is a variant of the workload "user". The parameters of its points are levels in its space. */
#pragma once

#include <limits.h>

#include "harness/base/digest.h"
#include "harness/plan/plan.h"
#include "harness/space/space.h"
#include "harness/spec/fill.h"

#define USER_WORKLOAD "user"

enum { SPEC_OPTIONS_MAX = 64 };

/* The values of an expression of the spec: the parameters', and then these. */
enum { NAME_PROBLEM_SIZE = VALUES_MAX, NAME_BLOCK_SIZES, SPEC_NAMES = NAME_BLOCK_SIZES + 3 };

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
    bool is_read, is_written, is_output;
    struct formula formula; /* a scalar's value, or the size of local memory */
    int64_t count;          /* of the lanes of a vector or symbol */
    struct fill fill;

    bool is_checked;
    struct fill expected; /* FILL_NONE if the reference kernel gives it */
    struct tolerance tolerance;
};

struct spec_kernel {
    const char *entry;
    const cJSON *file_item;
    char *text; /* after spec_read_files, with its own headers written out */
    struct formula local_size[3], global_size[3], grid_divisors[3], shared_bytes;
    bool counts_blocks, divides_problem;
};

struct spec {
    struct variant variant;
    struct values shape;
    char path[PATH_MAX];
    struct json_file file;

    struct space space; /* its points are listed by spec_enumerate */
    int condition_count;
    struct formula *conditions;
    struct datum problem_size[3];
    int problem_rank;

    struct spec_kernel kernel, reference; /* the reference's entry is NULL if there is none */
    struct datum reference_params[VALUES_MAX];
    char *options[SPEC_OPTIONS_MAX + 1];
    int argument_count;
    struct spec_argument arguments[LAUNCH_ARGUMENTS_MAX];
    struct digest sources_hash, data_hash; /* after spec_read_files; data files count by size and date */
};

/* Reads and checks the spec itself, and no file that it names. Errors give a line and column. */
struct spec *spec_load(const char *path, struct error *error);
void spec_destroy(struct spec *spec);

bool spec_enumerate(struct spec *spec, struct error *error);

/* Reads the kernels and their headers, and checks the data files. A spec can run only after this. */
bool spec_read_files(struct spec *spec, struct error *error);

/* NULL for a built-in variant. */
const struct spec *spec_of(const struct variant *variant);

struct point spec_point(const struct spec *spec, const int levels[VALUES_MAX], uint64_t seed);

bool spec_is_verified(const struct spec *spec);

/* Fails, with the position, if a size or a scalar cannot be computed for some point of the space. */
bool spec_check_launches(const struct spec *spec, struct error *error);

/* The reference kernel's plan. Like a point's, it has one buffer for each vector, in order, and one launch.
 */
struct plan *spec_plan_reference(const struct spec *spec, const struct device_info *device,
                                 struct error *error);
