/* Writes recordings of the F-engine simulator's samples, in each format that can be read. */
#pragma once

#include <stdio.h>

#include "harness/recording/reader.h"
#include "reference/xengine.h"

/* The headers put spectrum 0 at 2025-01-01T00:00:00, with a million spectra a second around 1,400 MHz. */
struct simulation {
    const struct format *format;
    struct xengine_shape shape;
    int64_t first_spectrum;
    int64_t unit_spectra; /* in a frame or block; 0 to have writer_check choose */
    const char *pattern;
    uint64_t seed;
};

/* Says why the format cannot hold this shape. */
bool writer_check(struct simulation *simulation, struct error *error);

/* It stops early if the file fails; the caller checks that. */
bool writer_write(const struct simulation *simulation, FILE *file, struct error *error);
