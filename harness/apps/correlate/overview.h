/* The picture of a correlation: amplitude and phase against channel, the lag spectra, and the matrix of
 * baselines. */
#pragma once

#include "harness/apps/correlate/fringes.h"

/* The baselines whose lag spectra are drawn. */
enum { OVERVIEW_LAGS = 5 };

struct overview;

/* The observation is borrowed. The caller frees the result. */
struct overview *overview_create(const struct observation *observation, struct error *error);

/* Unless they are NULL, `values` stand in for the integration's sums. */
void overview_add(struct overview *overview, const struct integration *integration, const double *values);

/* `valid` has each baseline's count over all integrations. `fringes` may be NULL. */
bool overview_draw(const struct overview *overview, const int64_t *valid, const struct fringes *fringes,
                   const char *title, const char *path, struct error *error);
