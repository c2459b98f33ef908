/* A live comparison: pairs of points, each timed in alternation, logged as a run whose outcome is the result.
 */
#pragma once

#include "harness/run/recorder.h"

struct live_pair {
    struct point points[2];
    const cJSON *logged[2]; /* the measurements whose sources they have, or NULL for today's */
};

struct live_request {
    size_t pair_count;
    struct live_pair *pairs; /* the caller frees them */
    const char *device_id;
    bool is_resident;
    double threshold; /* a fraction */
    double sample_seconds, timeout_seconds;

    const char *db_path;
    const cJSON *command;
    struct run_labels labels;
};

bool live_add(struct live_request *request, const struct live_pair *pair, struct error *error);

/* An array with a record of kind "diff" for each pair, as report/diff.h gives them. */
cJSON *live_compare(const struct live_request *request, struct error *error);
