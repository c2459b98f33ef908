/* Measures the points of a space in the order of a search, on every rank's device, into the log.
 *
 * Ranks with the same model of device share one search. Each model has a search and a run of its own, because
 * times from different models cannot be ranked together. */
#pragma once

#include "harness/measure/method.h"
#include "harness/run/recorder.h"
#include "harness/search/budget.h"
#include "harness/search/objective.h"
#include "harness/search/search.h"

struct tuning {
    struct recorder_settings recorder; /* its devices are found here */
    const char *device_id;

    const struct space *space;
    struct point (*point_at)(const void *context, int64_t point);
    const void *context;

    const struct strategy *strategy;
    uint64_t seed;
    struct budget budget;
    struct method method;
    struct objective objective;
    bool is_search; /* all its points compete, so that clearly slow ones can stop early */
    bool starts_warm, measures_energy;
    int jobs; /* processes that compile ahead; -1 for one a core */

    /* Told, before the first point, how many there will be at most. Optional. */
    void (*announce)(int64_t total, void *listener_context);
};

/* One array of records for each model of device, rank 0's first. On other ranks there are none. The
 * winners of a search, and of a user's kernels, have been right on many launches. */
cJSON *tuning_run(const struct tuning *tuning, struct error *error);
