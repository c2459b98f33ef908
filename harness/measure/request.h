/* What a worker is asked to do. */
#pragma once

#include "harness/spec/spec.h"

struct request {
    struct point point;
    struct device_info device;
    double sample_seconds; /* the limit for each kind of timing; 0 verifies only */

    bool is_build_only; /* fill the compile cache, and run nothing */
    bool measures_energy;

    /* The best time so far, or 0. Sampling stops early for a point that is clearly slower. */
    double rival_ms;
    bool races_resident; /* the rival's time is a resident one */
};

struct request request_for(const struct point *point, const struct device_info *device,
                           double sample_seconds);
cJSON *request_to_json(const struct request *request);

/* A user's spec is loaded into *spec, unless one is there; the caller destroys it. */
bool request_from_json(struct request *request, const cJSON *object, struct spec **spec, struct error *error);
