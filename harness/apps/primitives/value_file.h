/* The file that scan, compact or sort works on: .npy, or raw little-endian values of 32 bits. */
#pragma once

#include "harness/base/files.h"
#include "harness/base/output.h"
#include "harness/library/choose.h"

struct value_file {
    /* The caller sets these. */
    const char *path;
    const char *wanted_type; /* the user's --type, or NULL */
    bool is_for_sorting;

    const struct value_type {
        const char *name, *npy_name;
        char kind; /* NumPy's */
    } * type;
    int64_t length;
    bool is_npy, is_big_endian;
    FILE *file;
    char *held; /* all of a pipe, whose length is known only at its end */
};

/* Opens it, or standard input for "-", and finds its type and length. It refuses one above limit_bytes. */
bool value_file_open(struct value_file *source, int64_t limit_bytes, struct error *error);

/* Runs the chosen point on all the values, once, and writes the `count` that result. The output is .npy or
 * raw as its ending says, and otherwise as the input is. */
bool value_file_apply(struct value_file *source, const struct choice *choice, struct output *output,
                      int64_t *count, struct error *error);

/* It accepts one that failed to open. */
void value_file_close(struct value_file *source);
