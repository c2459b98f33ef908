/* What a search seeks: the least time or energy, or the least or most of a metric. */
#pragma once

#include "harness/base/json.h"

/* All zero is the time. */
struct objective {
    enum { OBJECTIVE_TIME, OBJECTIVE_RESIDENT, OBJECTIVE_ENERGY, OBJECTIVE_METRIC } kind;
    const char *metric;                              /* its name; borrowed */
    enum { GOAL_USUAL, GOAL_LEAST, GOAL_MOST } goal; /* usually the records say which metrics are maximised */
};

#define OBJECTIVE_HELP \
    "time (the default), resident, energy or a metric; min:NAME or max:NAME sets its direction"

/* NULL is the time. Any other name, with or without "min:" or "max:", is taken for a metric's. */
bool objective_find(const char *name, struct objective *objective, struct error *error);

/* The objective that a record was imported with, whose name it borrows; or else `otherwise`. */
struct objective objective_recorded(const cJSON *record, struct objective otherwise);

/* The member of a record, or of its "metrics", that holds it. */
const char *objective_key(struct objective objective);

/* NAN unless the point is ok and has it. */
double objective_value(struct objective objective, const cJSON *record);

/* What to minimise, which is above 0; INFINITY for a point without a sound value. */
double objective_of(struct objective objective, const cJSON *record);
