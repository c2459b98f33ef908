/* A recorded space, searched in place of a device. */
#pragma once

#include "harness/search/budget.h"
#include "harness/search/search.h"

/* Starts zeroed. */
struct replay {
    struct space space;
    cJSON *all;
    struct recorded_point {
        cJSON *record;                  /* without its samples; the last, if the file has the point twice */
        double time_ms;                 /* INFINITY for a failure */
        double compile_ms, sampling_ms; /* as recorded */
    } * points;
    double best_ms;
};

bool replay_load(struct replay *replay, const char *path, struct error *error);
void replay_release(struct replay *replay);

/* Told of each point as it is evaluated. */
typedef bool replay_listener(const cJSON *record, bool is_old, void *context, struct error *error);

/* Runs a search of replay->space to the end of its budget, in which time is the recorded costs. The listener
 * may be NULL. */
bool replay_search(const struct replay *replay, struct search *search, const struct budget *budget,
                   replay_listener *listener, void *context, struct error *error);
