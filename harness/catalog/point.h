/* A point is everything that decides one measurement, apart from the device. */
#pragma once

#include "harness/catalog/variant.h"

struct point {
    const struct variant *variant;
    struct values shape;
    struct values params;
    const char *pattern; /* the workload's own copy */
    uint64_t seed;
    const cJSON *edits; /* kernel files in place of this process's (plan/edits.h), or NULL; borrowed */
};

/* Adds workload, variant, shape, params, pattern and seed to an object. */
void point_to_json(const struct point *point, cJSON *object);

/* Reads them back, and checks them against today's catalog. */
bool point_from_json(struct point *point, const cJSON *object, struct error *error);
