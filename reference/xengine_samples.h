/* Simulated samples, channelised and quantised, in the X-engine's input layout. */
#pragma once

#include "reference/xengine.h"

/* Ends with NULL. docs/xengine.md describes each. */
extern const char *const xengine_patterns[];

/* Rounds half to even, and clips to +-7 at 4 bits or +-127 at 8. */
int xengine_quantise(double value, int bits);

/* Writes shape->spectra spectra, numbered from first_spectrum. A sample depends only on the pattern, the seed
 * and its place, so a long stream can be made in pieces. */
void xengine_simulate(const struct xengine_shape *shape, const char *pattern, uint64_t seed,
                      int64_t first_spectrum, uint8_t *samples);
