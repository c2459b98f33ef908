/* The types of a kernel's arguments, and comparing arrays of them. */
#pragma once

#include "harness/base/text.h"
#include "harness/space/datum.h"

struct element_type {
    char kind;      /* as NumPy has it: b, i, u or f */
    int size_bytes; /* of one lane */
    int lanes;      /* 4 for float4 */
};

/* By T1's name. "custom" is as many bytes as `custom_bytes`. */
bool element_type_find(const char *name, int64_t custom_bytes, struct element_type *type,
                       struct error *error);

/* The C type of one lane, which needs no header. */
struct short_text element_c_name(struct element_type type);

/* The byte that fills an output before it is written: it makes NaN, or an unlikely integer. */
uint8_t element_poison(struct element_type type);

/* The index counts lanes. */
struct datum element_read(struct element_type type, const void *array, int64_t index);

/* False if the value is not one that the type holds. */
bool element_write(struct element_type type, void *array, int64_t index, struct datum value);

/* An element passes if |got - expected| <= absolute + relative |expected|; or, if `is_summed`, all pass if
 * the sum of the differences is within `absolute`. NaN and infinity match only themselves. */
struct tolerance {
    double absolute, relative;
    bool is_summed;
    bool is_of_sums; /* only the sums of the elements are compared, as one element would be */
};

/* Exact for integers. */
struct tolerance element_usual_tolerance(struct element_type type);

/* A mismatch is an ERROR_WRONG that gives its place and both values. */
bool elements_compare(struct element_type type, const void *got, const void *expected, int64_t count,
                      struct tolerance tolerance, struct error *error);

/* Integers wrap at 64 bits. Elements that still hold the poison can be left out. */
struct datum elements_sum(struct element_type type, const void *array, int64_t count, bool skips_poison);
bool elements_compare_sums(struct element_type type, struct datum got, struct datum expected,
                           struct tolerance tolerance, struct error *error);
