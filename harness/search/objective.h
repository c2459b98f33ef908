/* What a search minimises. */
#pragma once

#include "harness/base/json.h"

enum objective { OBJECTIVE_TIME, OBJECTIVE_RESIDENT, OBJECTIVE_ENERGY };

/* NULL is the time. */
bool objective_find(const char *name, enum objective *objective, struct error *error);

/* The member of a record that holds it. */
const char *objective_key(enum objective objective);

/* What to minimise: INFINITY unless the point is ok and the figure a finite number above 0. */
double objective_of(enum objective objective, const cJSON *record);
