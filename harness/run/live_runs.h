/* The pairs of a live comparison of two runs, with the sources that the log has for them. */
#pragma once

#include "harness/run/live.h"
#include "harness/spec/spec.h"
#include "harness/store/filter.h"

/* What the pairs point into. It starts zeroed. */
struct live_runs {
    cJSON *runs[2], *records[2];
    char folder[PATH_MAX]; /* temporary */
    size_t version_count;
    struct logged_version {
        const cJSON *record; /* the first that had it */
        cJSON *files;        /* of a built-in variant */
        struct spec *spec;   /* or a user's */
    } * versions;
};

/* Adds a pair for each variant, shape and pattern that both runs timed, each side at its fastest point with
 * these `params`. Two runs of one variant each are compared whatever its names. */
bool live_runs_pair(struct live_runs *live, struct store *store, const char *const uids[2],
                    struct filter filter, const cJSON *params, struct live_request *request,
                    struct error *error);
void live_runs_release(struct live_runs *live);
