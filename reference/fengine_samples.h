/* Voltages to test the F-engine with. */
#pragma once

#include "reference/fengine.h"

/* Ends with NULL. docs/fengine.md describes each. */
extern const char *const fengine_patterns[];

/* A long input repeats after this many spectra, an odd number of segments. So every value of the output can
 * be checked, at the cost of a short input. */
int64_t fengine_period(const struct fengine_shape *shape);

/* Writes every row. */
void fengine_simulate(const struct fengine_shape *shape, const char *pattern, uint64_t seed,
                      uint8_t *voltages);

/* Gains with which noise clips now and then, a few lost spectra, and any steering that the margin allows. */
void fengine_simulate_tables(const struct fengine_shape *shape, uint64_t seed, float *gains, uint32_t *lost,
                             struct steering *steering);
