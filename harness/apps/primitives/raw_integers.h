/* Files of raw little-endian int32. */
#pragma once

#include "harness/base/files.h"
#include "harness/library/choose.h"

struct raw_integers {
    const char *path;
    FILE *file;
    int64_t length;
    char *held; /* all of a pipe, whose length is known only at its end */
};

/* Opens a file, or standard input for "-", and finds its length. It refuses one above limit_bytes. */
bool raw_integers_open(struct raw_integers *source, const char *path, int64_t limit_bytes,
                       struct error *error);

/* Runs the chosen point on all the values, once, and writes the `count` that result. */
bool raw_integers_apply(struct raw_integers *source, const struct choice *choice, FILE *file, int64_t *count,
                        struct error *error);

/* It accepts one that failed to open. */
void raw_integers_close(struct raw_integers *source);
