/* Finds each baseline's fringe: the delay and the rate at which its visibilities add up over frequency and
 * time.
 *
 * Each channel is divided by its two inputs' amplitudes, so that interference and gains weigh nothing. A
 * two-dimensional FFT finds the highest peak, and direct sums then climb to its top. */
#pragma once

#include "harness/apps/correlate/observation.h"
#include "harness/apps/correlate/timeline.h"

/* Time is kept in at most so many rows. When they are full, neighbours are added in pairs. */
enum { FRINGE_ROWS = 256, FRINGE_LAGS = 512 };

/* What the second input has that the first has not. Time counts in the recording's samples, from its first.
 */
struct fringe {
    int64_t first, second; /* places among the selected inputs */
    double delay;          /* samples late */
    double phase_rate;     /* turns a sample */
    double phase;          /* turns, at frequency 0 of observation_turns */
    double coherence, signal_to_noise;
    bool is_found;           /* noise alone would give so high a peak in under one search of a thousand */
    float lags[FRINGE_LAGS]; /* the coherence at that rate against delay: the highest of each equal part */
};

struct fringes;

/* Says why this observation has no delay to find. */
bool fringes_can_search(const struct observation *observation, struct error *error);

/* For at most so many of the first baselines between two inputs. The observation is borrowed. */
struct fringes *fringes_create(const struct observation *observation, int64_t most, struct error *error);
void fringes_destroy(struct fringes *fringes);

/* Integrations come in order, and all but the last have one length. */
void fringes_add(struct fringes *fringes, const struct integration *integration);
bool fringes_search(struct fringes *fringes, struct error *error);

/* NULL after the last. */
const struct fringe *fringes_at(const struct fringes *fringes, int64_t index);

/* The search covers delays, and phase rates, of up to plus and minus these. */
double fringes_delay_limit(const struct fringes *fringes);
double fringes_rate_limit(const struct fringes *fringes);
