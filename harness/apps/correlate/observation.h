/* What the visibilities mean: from the headers, from the user, or assumed. */
#pragma once

#include "harness/apps/correlate/array.h"
#include "harness/apps/correlate/timeline.h"
#include "harness/recording/reader.h"

struct observation {
    /* The caller sets these. */
    struct description description;
    struct selection inputs, channels;
    struct array array;  /* no antennas if none are known; the caller frees them */
    bool is_channelised; /* each of the recording's channels, a band, is split into bins */
    int64_t bins, taps;  /* both 1 without that */
    bool is_averaged;
    bool is_conjugated; /* the recorder's phases run the other way than its sideband's */
    bool is_x_north;    /* else the x feed points east */

    /* Of the selection. Its input number antenna * polarisations + k has polarisation first_polarisation + k.
     */
    int64_t antennas;
    int polarisations, first_polarisation;
    char assumed[512];    /* a list, or "" */
    bool has_moved_times; /* integrations were too short for a Julian date to tell apart */
};

/* Works out the antennas, and assumes what is not known. */
bool observation_complete(struct observation *observation, struct error *error);

/* The recording's samples from one spectrum to the next. */
static inline int64_t observation_frame_samples(const struct observation *observation)
{
    return observation->description.is_real ? 2 * observation->bins : observation->bins;
}

static inline int64_t observation_channels(const struct observation *observation)
{
    return observation->channels.count * observation->bins;
}

/* The place of two inputs, in either order, among the baselines. */
static inline int64_t observation_baseline(const struct observation *observation, int64_t i, int64_t j)
{
    const struct xengine_shape shape = {.antennas = observation->inputs.count};
    return xengine_visibility_index(&shape, 0, min_i64(i, j), max_i64(i, j)) / 2;
}

/* The whole spectra that so many of the recording's samples make. */
static inline int64_t observation_spectra(const struct observation *observation, int64_t samples)
{
    return max_i64(0, samples / observation_frame_samples(observation) - observation->taps + 1);
}

/* Refuses so few samples that they make none. */
bool observation_check_length(const struct observation *observation, int64_t samples, struct error *error);

/* As it is known, or assumed. */
double observation_sample_rate_hz(const struct observation *observation);

/* The middle of an integration, in spectra from the recording's first sample. */
double observation_middle(const struct observation *observation, const struct integration *integration);

/* From one band to the next, in turns a sample. */
double observation_band_turns(const struct observation *observation);

/* Antennas, bands and channels are given by their places in the selection. */

/* Frequencies as the samples have them, in turns a sample, so that they rise in either sideband. Zero is the
 * middle band of complex samples, and the lower edge of real ones. */
double observation_band_origin(const struct observation *observation, int64_t band);
double observation_turns(const struct observation *observation, int64_t channel);

int64_t observation_channel_number(const struct observation *observation, int64_t channel);
const struct antenna *observation_antenna(const struct observation *observation, int64_t antenna);
double observation_frequency_hz(const struct observation *observation, int64_t channel);
double observation_width_hz(const struct observation *observation);
