/* When a search stops: at the first of its limits. One that is 0 does not apply. */
#pragma once

#include "harness/base/json.h"

struct budget {
    double count, fraction, seconds;
};

/* Sets one limit, from a count (50), a fraction (0.1 or 10%) or a time (30s, 5m or 2h). */
bool budget_parse(struct budget *budget, const char *text, struct error *error);

/* Sets one limit, from an element of T1's "Budget". */
bool budget_from_t1(struct budget *budget, const cJSON *item, struct error *error);

bool budget_is_set(const struct budget *budget);

/* How many of a space's points it allows: at least 1, and at most all. */
int64_t budget_points(const struct budget *budget, int64_t space_count);
