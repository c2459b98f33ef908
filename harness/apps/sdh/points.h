/* Points in three dimensions, from a .npy array, an XYZ file, or columns of text. */
#pragma once

#include "harness/base/error.h"

/* Squares of such numbers, and of their reciprocals, are ordinary doubles. */
#define POINTS_LARGEST 1e100

struct points {
    double *values; /* [count][3]; the caller frees it, also after a failure */
    int64_t count;
};

/* Tells the format by the content. There is at least one point, and every coordinate is finite. */
bool points_read(struct points *points, const char *path, struct error *error);

/* The two parsers. They may change the data, which ends with a zero byte. */
bool points_from_text(struct points *points, char *text, struct error *error);
bool points_from_npy(struct points *points, char *data, size_t size_bytes, struct error *error);
