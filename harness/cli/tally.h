/* Counts how points ended, and turns that into the command's exit status. */
#pragma once

#include "harness/store/status.h"

struct tally {
    int64_t counts[STATUS_COUNT + 1];
    char first_faults[STATUS_COUNT + 1][1024];
    char warning[256]; /* the latest that a record had, and that was printed */
};

void tally_add(struct tally *tally, const cJSON *record);

/* "VARIANT SHAPE PARAMS" */
struct point_text {
    char text[768];
};
struct point_text point_describe(const cJSON *record);

/* Fails if a point was wrong (1), if one failed otherwise (3), or if none could run (2). */
bool tally_verdict(const struct tally *tally, struct error *error);
