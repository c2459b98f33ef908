/* The timings of a point that has been verified once. */
#pragma once

#include "harness/measure/protocol.h"

/* Sampling gives the resident figures or the main ones, according to the mode. The last adds the energy, if
 * that is asked for, and the cost of it all. */
bool timing_warm_up(struct measurement *measurement, struct run_mode mode, struct error *error);
bool timing_sample(struct measurement *measurement, struct run_mode mode, struct error *error);
bool timing_sample_stages(struct measurement *measurement, struct run_mode mode, struct error *error);
bool timing_finish(struct measurement *measurement, struct run_mode mode, struct error *error);

/* How much of its data a timed run may find in the cache, by the method. */
double timing_cached_bytes(const struct measurement *measurement);
