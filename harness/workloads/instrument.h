/* The whole instrument: the F-engine and then the X-engine.
 *
 * Inputs: real 8-bit voltages [input][sample], just enough for every spectrum; and float gains
 * [input][channel]. Output: int64 [integration][channel][baseline][re, im], with the gains in. */
#pragma once

#include "harness/catalog/workload.h"

enum { INSTRUMENT_VOLTAGES, INSTRUMENT_GAINS };

extern const struct workload instrument_workload;
