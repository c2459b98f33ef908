/* The pipeline of v0.8 and later. The input crosses the link in pieces, so copies in, kernels and copies out
 * run at once, and the device holds a few pieces however long the input is. An input of one piece has nothing
 * to overlap: it gets a plain plan, with stage times and a resident figure. Where time is not the slowest
 * axis, a piece is a whole integration. */
#pragma once

#include "harness/plan/plan.h"
#include "harness/workloads/xengine.h"

/* Some spectra of one integration, on the device. */
struct piece {
    int input, scratch, counts, output; /* buffers */
    int64_t spectra;
    bool adds; /* the output holds earlier pieces; otherwise it holds anything */
};

struct correlator {
    int64_t (*scratch_bytes)(struct plan *plan, int64_t spectra); /* may be NULL */
    void (*launch)(struct plan *plan, struct piece piece);
    int64_t counts_bytes; /* of a second buffer of scratch, which is small enough to clear */
};

#define STREAM_PIECE_MIB(default_mib)                                        \
    {                                                                        \
        "piece_mib", "the most input copied at a time, in MiB", default_mib, \
            CHOICES(1, 4, 16, 64, 256, 2048),                                \
        {                                                                    \
            0                                                                \
        }                                                                    \
    }

extern const struct parameter stream_copy_streams;

/* The variant has the parameters piece_mib and copy_streams. */
void stream_describe(struct plan *plan, struct correlator correlator);

/* Begins the stage "correlate" for a kernel that can only add to its output. */
void stream_begin_adding(struct plan *plan, struct piece piece);
