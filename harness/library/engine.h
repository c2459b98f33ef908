/* What the harness adds to libxengine's public functions. */
#pragma once

#include "harness/include/xengine.h"
#include "harness/library/accumulator.h"
#include "reference/xengine.h"

/* So few inputs are correlated on the host in the time that copying them to pinned memory takes. */
enum { ENGINE_HOST_INPUTS_MAX = 2 };

/* A handle for a choice that is made already. Its shape's length is the spectra correlated at a time. */
xengine *engine_create_chosen(const struct choice *choice, struct error *error);

/* A good number of spectra to correlate at a time: enough that a pass over the sums costs little, and on the
 * host few enough to stay in the cache. */
int64_t engine_block_spectra(const struct xengine_shape *shape, bool is_on_host);

/* Turns a public function's status into an error. */
bool engine_check(int status, struct error *error);
