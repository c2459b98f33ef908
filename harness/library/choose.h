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

    /* The caller moves the data itself, and runs the kernels through plan/resident.h. The log's resident
     * times then count, and a variant that must do its own copies is taken only by name. */
    bool is_resident;
};

struct choice {
    struct point point;
    struct device_info device;
    bool is_from_log;
};

/* True for NULL and "auto". */
bool choice_is_automatic(const char *name);

/* Takes the fastest point that the log has verified with today's sources, on a device that is present, at the
 * length nearest to this shape's. Without one it takes the first rule that fits in
 * variants/WORKLOAD/defaults.json. */
bool choose_point(const struct choice_request *request, struct choice *choice, struct error *error);
