/* NAME.npy, of visibilities, and NAME.valid.npy beside it, written an integration at a time. */
#pragma once

#include "harness/apps/correlate/timeline.h"
#include "harness/base/output.h"
#include "reference/xengine.h"

struct npy_pair {
    /* The caller sets these. */
    struct xengine_shape shape; /* with the order and the width of exact sums */
    bool is_float, has_time_axis;
    bool is_live; /* both files are whole after each integration */

    struct output visibilities, counts;
    int64_t integrations;
    void *reordered;
};

/* NAME.valid.npy for NAME.npy. */
void npy_pair_counts_path(const char *path, char counts_path[PATH_MAX]);

bool npy_pair_open(struct npy_pair *pair, const char *path, struct error *error);

/* With is_float, `values` stand in for the integration's sums. */
bool npy_pair_add(struct npy_pair *pair, const struct integration *integration, const double *values,
                  struct error *error);
bool npy_pair_commit(struct npy_pair *pair, struct error *error);
void npy_pair_destroy(struct npy_pair *pair);
