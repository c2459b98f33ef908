/* Correlates a recording, with reading, decoding and correlating overlapped.
 *
 * Worker threads take turns to parse the headers of the next batch. Each decodes its batch into the
 * buffer of a libxengine handle of its own, and pushes it. The calling thread is left to write the results.
 */
#pragma once

#include "harness/base/slices.h"
#include "harness/library/choose.h"
#include "harness/recording/decode.h"

/* The limits on what a jump in the time stamps may add to the output. */
enum { EMPTY_INTEGRATIONS_MAX = 100000, EMPTY_MAX_BYTES = 1 << 30 };

struct integration {
    int64_t index, first_spectrum;
    int64_t spectra;      /* that it spans */
    const int64_t *sums;  /* [channel][baseline][re, im] */
    const int64_t *valid; /* for each baseline, the spectra in which both inputs had data */
};

/* Both are called on the calling thread. */
struct sink {
    void *context;
    bool (*take)(void *context, const struct integration *integration, struct error *error);
    struct watcher watcher;
};

/* Time is dealt out in stripes to `count` takers, of which this is number `index`. */
struct stripes {
    int64_t spectra;
    int index, count;
};

struct correlation {
    struct recording *recording;
    const struct decoder *decoder;
    struct choice choice;        /* its shape's length is that of a batch */
    int64_t integration_spectra; /* 0 for one integration of everything */
    int64_t result_bytes;        /* of one integration, in the output */
    struct stripes stripes;
    int threads;
};

struct correlation_tally {
    int64_t integrations;
    int64_t spectra; /* that were decoded here */
    double seconds;  /* from when the devices were ready */
};

/* The folded length of a batch: near the engine's liking, and an even part of an integration or a short
 * recording.
 */
int64_t correlation_batch_spectra(const struct correlation *correlation, bool is_on_host);

/* Gives the sink every integration in order, empty ones too. The last may be short. */
bool correlation_run(const struct correlation *correlation, const struct sink *sink,
                     struct correlation_tally *tally, struct error *error);
