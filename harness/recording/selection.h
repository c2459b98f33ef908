/* Some of the inputs or channels of a recording, in ascending order. */
#pragma once

#include "harness/base/error.h"

enum { SELECTION_RANGES_MAX = 256 };

struct selection {
    int64_t count;
    int range_count;
    struct range {
        int64_t first, count;
    } ranges[SELECTION_RANGES_MAX];
};

/* Reads "0,2,8-15", or takes all `available` for NULL. */
bool selection_parse(struct selection *selection, const char *text, int64_t available, struct error *error);

/* `count` of the selected ones, from the `first` on. */
struct selection selection_part(const struct selection *selection, int64_t first, int64_t count);

/* The number in the recording of the one at a place in the selection. */
int64_t selection_at(const struct selection *selection, int64_t place);
