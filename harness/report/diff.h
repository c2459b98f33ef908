/* Two selections of the log, point by point. */
#pragma once

#include "harness/store/selection.h"

struct diff_request {
    struct selection sides[2];
    struct filter filter;
    bool is_resident;
    double threshold; /* a fraction */
    int64_t limit;    /* of rows of each kind, the largest changes first; 0 for all */
};

/* Told of each row: those of kind "diff", then "unshared", and last one "diff_summary". */
typedef bool diff_listener(const cJSON *row, void *context, struct error *error);

/* Variants whose parameters have different names are compared at each one's fastest. */
bool diff_run(struct store *store, const struct diff_request *request, diff_listener *listener, void *context,
              struct error *error);

/* The "diff_summary" of comparisons with these counts of each verdict. */
cJSON *diff_summary(const char *label_a, const char *label_b, const int64_t counts[VERDICT_COUNT],
                    double mean_ratio, double threshold);
