/* The timings of a point that has been verified once. */
#pragma once

#include "harness/device/sensors.h"
#include "harness/measure/bench.h"
#include "harness/measure/verify.h"

struct timing {
    const struct request *request;
    struct runner *runner, *evictor;
    struct sensors *sensors; /* may be NULL */
    phase_listener *listener;
    cJSON *record; /* gets the figures */
    double spent_ms;
};

/* The pipeline and resident figures of a built-in variant. It checks the last run of each kind again, so a
 * variant that is right only the first time fails with ERROR_WRONG. */
bool timing_measure(struct timing *timing, struct verifier *verifier, struct error *error);

/* Its parts. Sampling gives the resident figures or the main ones, according to the mode. The last adds the
 * energy, if that is asked for, and the cost of it all. */
bool timing_warm_up(struct timing *timing, struct run_mode mode, struct error *error);
bool timing_sample(struct timing *timing, struct run_mode mode, struct error *error);
bool timing_finish(struct timing *timing, struct run_mode mode, struct error *error);
