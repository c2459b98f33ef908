/* The timings of a point that has been verified once. */
#pragma once

#include "harness/measure/bench.h"
#include "harness/measure/verify.h"

/* Adds the pipeline and resident figures to a record, each sampled for up to `limit_ms`. It checks the last
 * run of each kind again, so a variant that is right only the first time fails with ERROR_WRONG. */
bool timing_measure(struct verifier *verifier, struct runner *evictor, double limit_ms,
                    phase_listener *listener, cJSON *record, struct error *error);
