/* Hands a sink every integration of a recording in order, also those for which there was no data. */
#pragma once

#include "harness/base/slices.h"
#include "harness/library/channeliser.h"

/* The limits on what jumps in the time stamps may add to the output. */
enum { EMPTY_INTEGRATIONS_MAX = 100000, EMPTY_MAX_BYTES = 1 << 30 };

/* The length of the one integration that takes everything. */
static const int64_t SPAN_OF_ALL = 1ll << 60;

struct sink {
    void *context;
    bool (*take)(void *context, const struct integration *integration, struct error *error);
};

struct timeline {
    /* The caller sets these. */
    struct sink sink;
    int64_t span;         /* the spectra of an integration */
    int64_t values;       /* in the sums of one */
    int64_t result_bytes; /* of one in the output */

    int64_t given; /* to the sink */
    int64_t seen_spectra, empty_integrations;
};

/* Hears of each stretch of spectra that has data, on any rank, and refuses too many empty integrations.
 * Another thread than the sink's may call it. */
bool timeline_see(struct timeline *timeline, int64_t first_spectrum, int64_t end_spectrum,
                  struct error *error);

/* Gives the sink the empty integrations before this one, and then this one. After a signal has stopped a live
 * source, one that is cut short is left out. */
bool timeline_add(struct timeline *timeline, const struct integration *integration, struct error *error);

/* Gives it the empty ones at the end. */
bool timeline_finish(struct timeline *timeline, int64_t all_spectra, struct error *error);
