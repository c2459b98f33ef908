/* What is made of a correlation's integrations: a file of visibilities, a picture, and fringes. Unless they
 * are live, the files appear when all of them are complete, or not at all. */
#pragma once

#include "harness/apps/correlate/npy_pair.h"
#include "harness/apps/correlate/overview.h"
#include "harness/apps/correlate/uvh5_output.h"

struct products {
    /* The caller sets these. */
    struct observation *observation;
    const char *path;         /* NAME.npy or NAME.uvh5; with fringes it may be NULL */
    char plot_path[PATH_MAX]; /* or "" */
    bool has_time_axis;       /* without it, the integrations are added into one */
    bool is_live, wants_fringes;
    struct xengine_shape shape; /* of an integration, with the order and the width of a .npy's sums */
    const float *gains;         /* [input][channel] that are in the sums, or NULL */

    struct npy_pair npy;
    struct uvh5_output uvh5;
    struct overview *overview;
    struct fringes *fringes;
    double *values;           /* the latest integration without gains, or averaged; NULL for exact sums */
    struct integration total; /* its sums are NULL unless integrations are added into one */
    int64_t *valid;           /* of each baseline, in all integrations */
    int64_t integrations, spectra; /* that were written */
};

/* Checks the names, before any recording is read. It touches nothing. */
bool products_check(const struct products *products, struct error *error);
bool products_open(struct products *products, struct error *error);
bool products_add(void *products, const struct integration *integration, struct error *error);

/* The picture comes last, so that a failure to draw it loses nothing else. */
bool products_commit(struct products *products, struct error *error);
void products_destroy(struct products *products);
