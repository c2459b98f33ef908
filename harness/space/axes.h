/* Named lists of integers, and the grid of all their combinations. */
#pragma once

#include "harness/base/values.h"

enum { AXIS_VALUES_MAX = 128 };

struct axes {
    int count;
    struct axis {
        char name[VALUE_NAME_BYTES];
        int count;
        int64_t values[AXIS_VALUES_MAX];
    } items[VALUES_MAX];
};

struct axis *axes_add(struct axes *axes, const char *name);

/* Adds a value unless the axis has it already. There must be room. */
void axis_add(struct axis *axis, int64_t value);

/* Fills an axis from an integer or a list of them. */
bool axis_from_json(struct axis *axis, const cJSON *item, struct error *error);

/* The number of combinations, as a double because it may be huge. */
double axes_size(const struct axes *axes);

/* Combination `index`. The last axis varies fastest. */
struct values axes_at(const struct axes *axes, int64_t index);
