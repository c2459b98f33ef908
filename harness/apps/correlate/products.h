/* The files that a correlation writes. They appear when all of them are complete, or not at all. */
#pragma once

#include "harness/apps/correlate/overview.h"
#include "harness/apps/correlate/uvh5.h"
#include "harness/base/output.h"

struct products {
    /* The caller sets these. */
    struct observation *observation;
    const char *path;         /* NAME.npy or NAME.uvh5 */
    char plot_path[PATH_MAX]; /* or "" */
    bool has_time_axis;

    char valid_path[PATH_MAX]; /* NAME.valid.npy; "" for UVH5, which holds the counts itself */
    struct output visibilities, counts;
    struct uvh5 *uvh5;
    struct overview *overview;
    int64_t integrations;
    int64_t *valid; /* of each baseline, in all integrations */
};

/* Checks the names, also against the files that are to be read. It touches nothing. */
bool products_check_names(struct products *products, const char *const *read_paths, int read_count,
                          struct error *error);
bool products_open(struct products *products, struct error *error);
bool products_add(void *products, const struct integration *integration, struct error *error);

/* The picture comes last, so that a failure to draw it loses nothing else. */
bool products_commit(struct products *products, struct error *error);
void products_destroy(struct products *products);
