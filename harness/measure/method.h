/* What a user may fix of the way in which points are timed. All zero is the usual way. */
#pragma once

#include "harness/base/json.h"

enum { SAMPLES_MAX = 1000, WARM_UP_MAX = 1000000 };

enum cache_state { CACHE_USUAL, CACHE_WARM, CACHE_COLD };

struct method {
    int samples; /* exactly so many */
    bool has_warm_up;
    int warm_up; /* untimed runs before them */
    enum cache_state cache;
    bool profiles; /* after the timing, hardware counters are read */
};

/* Reads one member, "samples", "warm_up", "cache" or "profile". The item may be NULL. */
bool method_read(struct method *method, const cJSON *item, struct error *error);

/* Reads all those that an object has. */
bool method_from_json(struct method *method, const cJSON *object, struct error *error);

/* Adds the member "method", unless nothing is fixed. */
void method_add(cJSON *record, struct method method);

/* Times with a cache that is not the usual one must not be ranked with others. So it is named in the record's
 * pattern, after a comma. */
void method_mark_pattern(cJSON *record, const char *pattern, struct method method);
