/* A stratified Monte Carlo estimate of the projector's field.
 *
 * The sources are ordered along a Z-curve and cut into strata of neighbours. A round draws one source from
 * each stratum, uniformly, and weights it by the stratum's size, so it is an unbiased estimate. Rounds are
 * independent: their mean is the estimate, and their scatter gives its standard error. */
#pragma once

#include "harness/apps/holo/summer.h"

enum { ESTIMATOR_ROUNDS_MAX = 64 };

struct sampling {
    int64_t budget;      /* the most sources to draw, at least 2; 0 for no limit */
    double error_target; /* 0 for none */
    uint64_t seed;
};

/* Errors are root mean squares over the targets, relative to that of the field. */
struct estimate {
    bool is_exact; /* sampling would have cost as much as the whole sum, so that was computed */
    int round_count;
    struct round {
        int64_t samples;       /* so far */
        double elapsed_ms;     /* since the first round began */
        double standard_error; /* NAN after one round */
        double measured_error; /* at the probes; NAN without them */
    } rounds[ESTIMATOR_ROUNDS_MAX];
};

/* `probes` may be NULL. They are only reported on, and steer nothing. */
bool estimator_run(struct summer *summer, const struct holo_input *input, struct sampling sampling,
                   const struct holo_sample *probes, struct watcher watcher, struct phasor *field,
                   struct estimate *estimate, struct error *error);
