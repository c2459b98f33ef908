/* The whole instrument as a stream: voltages in, visibilities out. The F-engine and the X-engine run back to
 * back on one device, in bounded memory, and no result depends on how the voltages are cut into pieces.
 *
 * Voltages come in rows, each of `interleave` streams that take turns sample by sample (reference/fengine.h).
 * A stream is one band of one input. Samples are numbered from 0, and spectrum s begins at sample s N. */
#pragma once

#include "harness/library/choose.h"
#include "harness/library/gains.h"

/* Its memory lasts until the sink returns. */
struct integration {
    int64_t first_spectrum, spectra;
    const int64_t *sums;  /* [band][channel][baseline][re, im]: exact, with the gains in */
    const int64_t *valid; /* [baseline]: the spectra in which neither input touched lost data */
};

/* How ranks share a stream: spectrum s is summed if s / spectra % count is `index`. A count under 2 takes
 * all. */
struct stripes {
    int64_t spectra;
    int index, count;
};

struct channeliser_settings {
    struct fengine_shape shape;      /* but for its spectra, layout and margin, which are chosen */
    const char *device_id, *db_path; /* as in struct choice_request */

    /* Each may be NULL. They are copied. */
    const int64_t *sources; /* [input][band]: row * interleave + member. Without it, in that order */
    const struct delay_model *delays; /* [input][band] */
    const float *gains;               /* [input][band][channel]. Without them, they are set from the data */

    int64_t integration_spectra; /* 0: an integration ends only at channeliser_flush */
    struct stripes stripes;

    /* Takes each integration, in order, before the call that completed it returns. One in which no input had
     * a valid spectrum is left out. */
    bool (*sink)(void *context, const struct integration *integration, struct error *error);
    void *context;
};

struct channeliser;

struct channeliser *channeliser_create(const struct channeliser_settings *settings, struct error *error);
void channeliser_destroy(struct channeliser *channeliser);

/* Pinned memory, which lasts as long as the channeliser. */
void *channeliser_allocate(struct channeliser *channeliser, int64_t size_bytes, struct error *error);

/* The most samples that one channeliser_put may span: a multiple of 8. */
int64_t channeliser_room(const struct channeliser *channeliser);

/* Gives all that there is of the samples from `first_sample` up to `end_sample`, in any order. Pieces do not
 * overlap. What no piece holds is lost, and so is any gap since the previous call. Spectra that touch lost
 * data are zero and are not valid, in every band of their input. Rows that no stream uses are ignored. */
bool channeliser_put(struct channeliser *channeliser, int64_t first_sample, int64_t end_sample,
                     const struct voltages *pieces, size_t piece_count, struct error *error);

/* Gives the next samples of every row, any number that fills whole bytes; NULL says that they are lost. From
 * pinned memory they go to the device where they lie. */
bool channeliser_push(struct channeliser *channeliser, const void *data, int64_t row_stride_bytes,
                      int64_t samples, struct error *error);

/* Whether such a push is allowed. After any other failure the channeliser can only be destroyed. */
bool channeliser_check_push(const struct channeliser *channeliser, int64_t samples, struct error *error);

/* Samples before this one, a multiple of 8, are of no more use, and a reader may skip them. Of other ranks'
 * stripes only those that set the gains are wanted: so every rank starts at sample 0, and gets the same
 * gains. */
int64_t channeliser_wanted(const struct channeliser *channeliser);

/* Ends an integration after the last spectrum that the samples so far make. With `is_last`, the samples that
 * delayed inputs still wait for are lost, and a new stream begins at sample 0, with the same gains. */
bool channeliser_flush(struct channeliser *channeliser, bool is_last, struct error *error);

/* [input][band][channel]. They are 0 for a stream that has had no signal yet, and once set never change. */
const float *channeliser_gains(const struct channeliser *channeliser);

/* [input], over the integrations so far. */
const struct clipping *channeliser_clipping(const struct channeliser *channeliser);

/* The variants and the device. */
const char *channeliser_describe(const struct channeliser *channeliser);
const struct choice *channeliser_choice(const struct channeliser *channeliser); /* the F-engine's */
