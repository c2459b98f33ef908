/* Reads a VDIF recording as spectra in the X-engine's layout.
 *
 * Each thread is one input, in ascending order of id. Frames are paired by their time stamps, within a window
 * of VDIF_WINDOW_STEPS time steps. Data that is absent, invalid or cut short counts as zero. */
#pragma once

#include <stdio.h>

#include "harness/base/error.h"
#include "reference/xengine.h"

enum { VDIF_WINDOW_STEPS = 1024 };

struct vdif_faults {
    int64_t invalid;   /* frames marked so */
    int64_t absent;    /* places in a time step that no valid frame filled */
    int64_t repeated;  /* frames for a place that was filled; the first counts */
    int64_t late;      /* frames outside the window, or of a thread that began after it */
    int64_t cut_bytes; /* of an incomplete last frame */
    bool looks_signed; /* 8-bit samples crowd the ends of the range, as two's complement would */
};

struct vdif_reader;

/* Reads far enough to know the shape. The file is borrowed. */
struct vdif_reader *vdif_open(FILE *file, struct error *error);
void vdif_close(struct vdif_reader *reader);

/* Its `spectra` is the whole count if the recording fits in the window, and otherwise 0. */
struct xengine_shape vdif_shape(const struct vdif_reader *reader);

/* Reads up to `capacity` spectra. *count is below that only at the end. */
bool vdif_read(struct vdif_reader *reader, uint8_t *samples, int64_t capacity, int64_t *count,
               struct error *error);

struct vdif_faults vdif_faults(const struct vdif_reader *reader);
