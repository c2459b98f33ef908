/* Everything that UVH5 says besides the visibilities: from the headers, from the user, or assumed. */
#pragma once

#include "harness/apps/correlate/array.h"
#include "harness/recording/reader.h"
#include "harness/recording/selection.h"

struct observation {
    /* The caller sets these. */
    struct description description;
    struct selection inputs, channels;
    struct array array; /* no antennas if none are known; the caller frees them */
    char history[1024];

    /* Of the selection. Its input number antenna * polarisations + k has polarisation first_polarisation + k.
     */
    int64_t antennas;
    int polarisations, first_polarisation;
    char assumed[512];    /* a list, or "" */
    bool has_moved_times; /* integrations were too short for a Julian date to tell apart */
};

/* Works out the antennas, and assumes what is not known. */
bool observation_complete(struct observation *observation, struct error *error);

/* By places in the selection. */
int64_t observation_antenna_number(const struct observation *observation, int64_t antenna);
double observation_frequency_hz(const struct observation *observation, int64_t channel);
