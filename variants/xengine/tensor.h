/* What v0.9 and v0.10 share: the corner turn into lines, and a kernel that reads them in slices of time. */
#pragma once

#include "variants/xengine/stream.h"
#include "variants/xengine/turn.h"

enum { SLICE_SPECTRA_MAX = 65535 }; /* what 32-bit accumulators hold */

extern const struct parameter tensor_piece_mib;

/* The size of the layout of kernels/xengine/lines.h. The plan defines group_channels. */
int64_t tensor_lines_bytes(struct plan *plan, int64_t spectra);

/* How many slices to cut `steps` steps of time into: enough for 32-bit sums, and for `jobs` jobs a slice to
 * fill `places` places on the device, while each has a few steps. */
int64_t tensor_slices(int64_t steps, int64_t step_spectra, int64_t jobs, int64_t places);

struct tensor_kernel {
    const char *path;
    int64_t jobs;       /* in one slice */
    int64_t block_jobs; /* that a block takes */
    int64_t unit_jobs;  /* that a multiprocessor holds at once */
    int64_t block_size, shared_bytes;
};

void tensor_launch(struct plan *plan, struct piece piece, struct tensor_kernel kernel);
