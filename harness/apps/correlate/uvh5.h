/* UVH5, the HDF5 format of pyuvdata, written an integration at a time. */
#pragma once

#include "harness/apps/correlate/observation.h"

struct uvh5;

/* The observation is complete, and borrowed. */
struct uvh5 *uvh5_create(const char *path, struct observation *observation, struct error *error);

/* These return false, and set errno, if the file cannot be written. Unless they are NULL, `values` stand in
 * for the integration's sums. */
bool uvh5_add(struct uvh5 *uvh5, const struct integration *integration, const double *values);
bool uvh5_flush(struct uvh5 *uvh5); /* the file is then whole, until the next uvh5_add */
bool uvh5_close(struct uvh5 *uvh5); /* it accepts NULL */
