/* The names that a spec's expressions can use, and their values. */
#pragma once

#include "harness/spec/spec.h"

/* The parameters come first. */
enum {
    NAME_PROBLEM_SIZE = VALUES_MAX,
    NAME_SIZES,
    NAME_BLOCK_SIZES = NAME_SIZES + 3,
    NAME_INDEX = NAME_BLOCK_SIZES + 3,
    NAME_TIME,
    NAME_ENERGY,
    NAME_BYTES,
    NAME_OPERATIONS,
    NAME_METRICS,
    SPEC_NAMES = NAME_METRICS + METRICS_MAX
};

extern const char *const SIZE_NAMES[3];

/* It points into itself, so it cannot be copied. */
struct scope {
    const struct spec *spec;
    struct datum values[SPEC_NAMES], problem_size[3];
};

/* For what is the same at all points: a parameter with several values stands for their list, and a problem
 * size that varies for its largest. */
bool scope_open(struct scope *scope, const struct spec *spec, const struct values *shape,
                struct error *error);

/* Narrows an open scope to the values of one point, and then to any other's. */
bool scope_enter(struct scope *scope, const struct datum params[VALUES_MAX], struct error *error);

/* Both, for a point. */
bool scope_of_point(struct scope *scope, const struct point *point, struct error *error);

/* These fail with the position. A formula that is absent leaves the result alone. */

/* A finite number. */
bool scope_number(const struct scope *scope, struct formula formula, struct datum *number,
                  struct error *error);

/* A whole number from `least` on; a fraction is rounded up. */
bool scope_size(const struct scope *scope, struct formula formula, int64_t least, int64_t *size,
                struct error *error);

/* The count of numbers in each vector and symbol, from a scope that is only open; 0 for other arguments. */
bool scope_counts(const struct scope *scope, int64_t counts[LAUNCH_ARGUMENTS_MAX], struct error *error);
