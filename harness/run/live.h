/* A live comparison: two points timed in alternation, logged as a run whose outcome is the result. */
#pragma once

#include "harness/run/recorder.h"

struct live_request {
    struct point points[2];
    const char *device_id;
    bool is_resident;
    double threshold; /* a fraction */
    double sample_seconds, timeout_seconds;

    const char *db_path;
    const cJSON *command;
    struct run_labels labels;
};

/* A record of kind "diff", as report/diff.h gives them. */
cJSON *live_compare(const struct live_request *request, struct error *error);
