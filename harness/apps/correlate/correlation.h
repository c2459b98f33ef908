/* Correlates a recording of spectra exactly, with reading, decoding and correlating overlapped.
 *
 * Worker threads take turns to parse the headers of the next batch. Each decodes its batch into the buffer of
 * a libxengine handle of its own, and pushes it. The calling thread is left to write the results. */
#pragma once

#include "harness/apps/correlate/timeline.h"
#include "harness/library/choose.h"
#include "harness/recording/decode.h"

/* A rank's part of the work, with or without the channeliser. */
struct correlation {
    struct recording *recording;
    struct timeline timeline;
    struct stripes stripes;
    struct watcher watcher;
    int threads;
    bool is_live;

    /* What was done here. The time counts from when the device was ready. */
    int64_t spectra;
    double seconds;
};

/* The folded length of a batch: near the engine's liking, and an even part of an integration or a short
 * recording. */
int64_t correlation_batch_spectra(const struct correlation *correlation, const struct decoder *decoder,
                                  bool is_on_host);

/* The length of the choice's shape is that of a batch. */
bool correlation_run(struct correlation *correlation, const struct decoder *decoder,
                     const struct choice *choice, struct error *error);

void correlation_show_progress(const struct correlation *correlation, struct recording_tally read);
