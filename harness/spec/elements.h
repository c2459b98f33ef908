/* The types of a kernel's arguments, and comparing arrays of them. */
#pragma once

#include "harness/space/datum.h"

struct element_type {
    char kind;      /* as NumPy has it: b, i, u or f */
    int size_bytes; /* of one lane */
    int lanes;      /* 4 for float4 */
};

/* By T1's name. "custom" is as many bytes as `custom_bytes`. */
bool element_type_find(const char *name, int64_t custom_bytes, struct element_type *type,
                       struct error *error);

/* The index counts lanes. */
struct datum element_read(struct element_type type, const void *array, int64_t index);

/* False if the value is not one that the type holds. */
bool element_write(struct element_type type, void *array, int64_t index, struct datum value);

/* An element passes if |got - expected| <= absolute + relative |expected|; or, if `is_summed`, all pass if
 * the sum of the differences is within `absolute`. NaN and infinity match only themselves. */
struct tolerance {
    double absolute, relative;
    bool is_summed;
};

/* Exact for integers. */
struct tolerance element_usual_tolerance(struct element_type type);

/* A mismatch is an ERROR_WRONG that gives its place and both values. */
bool elements_compare(struct element_type type, const void *got, const void *expected, int64_t count,
                      struct tolerance tolerance, struct error *error);
