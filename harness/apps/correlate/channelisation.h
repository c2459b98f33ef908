/* Correlates a recording of voltages through the channeliser. The readers' pieces go to it as they lie in the
 * file, still packed. */
#pragma once

#include "harness/apps/correlate/correlation.h"
#include "harness/apps/correlate/observation.h"

struct channelisation {
    /* The caller sets these. */
    int bits;          /* to which spectra are rounded */
    const char *gains; /* a number, or a .npy of shape (inputs, channels); NULL to set them from the data */
    struct delay_model
        *delays; /* of each selected input, at frequency 0 of observation_turns; or NULL. It is freed here */

    struct fengine_shape shape; /* of this rank */
    struct channeliser *channeliser;
    struct clipping *clipping; /* of each input, on all ranks */

    struct correlation *correlation;
    const struct observation *observation;
    struct voltages *rows;
    size_t row_count, row_capacity;
    struct integration held; /* see hold() */
    int64_t *held_values;
};

/* For `channels` of the observation's, from `first_channel` on: whole bands. */
bool channelisation_open(struct channelisation *channelisation, struct correlation *correlation,
                         const struct observation *observation, int64_t first_channel, int64_t channels,
                         const struct choice_request *request, struct error *error);
bool channelisation_run(struct channelisation *channelisation, struct error *error);

/* Every rank calls this after its run. */
bool channelisation_gather_clipping(struct channelisation *channelisation, struct error *error);
void channelisation_close(struct channelisation *channelisation);
