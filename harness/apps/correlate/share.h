/* Divides a correlation among MPI ranks, and adds their parts up on rank 0.
 *
 * Each rank takes a part of the channels. With fewer channels than ranks, each takes stripes of time. */
#pragma once

#include "harness/apps/correlate/timeline.h"
#include "harness/base/json.h"
#include "reference/xengine.h"

struct share {
    int64_t first_channel, channels; /* places among those of the whole */
    struct stripes stripes;
};

/* `whole` is the shape of all selected inputs and channels, with an estimate of its spectra. A rank takes
 * whole bands of `bins` channels. */
struct share share_of(const struct xengine_shape *whole, int64_t bins, int rank, int rank_count);

/* Names a GPU for this rank if the machine has several. False if there is nothing to choose. */
bool share_pick_device(const char *variant, char *device_id, size_t size);

/* The host threads that this rank may use. */
int share_threads(void);

/* A sink for every rank's own integrations. On rank 0 it passes whole ones to `next`. */
struct gather {
    struct xengine_shape whole;
    int64_t bins;
    struct sink next;
    const float *own_gains;          /* [input][channel of this rank], or NULL */
    float *gains;                    /* on rank 0, of the whole as far as they are known; the caller's */
    int64_t *sums, *valid, *arrival; /* the caller frees the first */
};
struct sink gather_sink(struct gather *gather);

/* Every rank calls this once it has no more integrations, with a report. Rank 0's array gains them all. */
bool gather_finish(const cJSON *report, cJSON *reports, struct error *error);
