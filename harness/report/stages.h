/* The stages or metrics that a set of results have, in an order that agrees with each of them. */
#pragma once

#include "harness/base/json.h"

enum { STAGE_NAMES_MAX = 16 };

struct stage_names {
    int count;
    const char *names[STAGE_NAMES_MAX]; /* these point into the records */
};

/* Adds the keys of a record's "stages_ms", or of its "metrics". */
void stage_names_add(struct stage_names *stages, const cJSON *figures);
