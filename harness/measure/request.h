/* What a worker is asked to do. */
#pragma once

#include "harness/measure/method.h"
#include "harness/spec/spec.h"

/* A fault in 1 launch of 10 escapes so many checks about once in a thousand times. */
enum { WINNER_LAUNCHES = 64 };

struct request {
    struct point point;
    struct device_info device;
    double sample_seconds; /* the limit for each kind of timing; 0 verifies only */
    struct method method;
    int checked_launches; /* at least so many are verified */

    bool is_build_only;     /* fill the compile cache, and run nothing */
    bool is_under_profiler; /* verify, and run once more while it counts */
    bool measures_energy;

    /* The best time so far, or 0. Sampling stops early for a point that is clearly slower. */
    double rival_ms;
    bool races_resident; /* the rival's time is a resident one */
};

struct request request_for(const struct point *point, const struct device_info *device,
                           double sample_seconds);
cJSON *request_to_json(const struct request *request);

/* The users' specs that requests have named so far. It starts zeroed. */
struct spec_list {
    size_t count;
    struct spec **items;
};
void spec_list_release(struct spec_list *specs);

bool request_from_json(struct request *request, const cJSON *object, struct spec_list *specs,
                       struct error *error);
