/* A picture of how good the best point is after each evaluation. */
#pragma once

#include "harness/base/error.h"

struct convergence_curve {
    const char *name;
    const double *values; /* one that is not finite is left out */
    int64_t count;
};

/* Fails unless the path ends in .svg or .png. NULL passes. */
bool convergence_check_path(const char *path, struct error *error);

bool convergence_draw(const char *path, const char *title, const char *quantity,
                      const struct convergence_curve *curves, int curve_count, struct error *error);
