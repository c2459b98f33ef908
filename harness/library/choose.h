/* Picks the variant, parameters and device for a job. */
#pragma once

#include "harness/catalog/point.h"

struct choice_request {
    const struct workload *workload;
    struct values shape;
    const char *variant;   /* NULL or "auto" for the fastest */
    const char *device_id; /* NULL or "auto" for any */
    const char *db_path;   /* NULL for the default log */
    struct values params;  /* these overrule the chosen ones */
    bool needs_resident;   /* only plans that hold each input whole on a device, and so can run resident */
};

struct choice {
    struct point point;
    struct device_info device;
    bool is_from_log;
};

/* Takes the fastest point that the log has verified with today's sources, on a device that is present, at the
 * length nearest to this shape's. Without one it takes the first rule that fits in
 * variants/WORKLOAD/defaults.json. */
bool choose_point(const struct choice_request *request, struct choice *choice, struct error *error);
