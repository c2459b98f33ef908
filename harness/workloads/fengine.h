/* The F-engine workload. Its inputs are the members of struct fengine_input. Its outputs are the spectra, and
 * a uint32_t for each input: how many of its complex values clipped. */
#pragma once

#include "harness/catalog/workload.h"
#include "reference/fengine.h"

enum { FENGINE_VOLTAGES, FENGINE_WEIGHTS, FENGINE_GAINS, FENGINE_LOST, FENGINE_STEERING, FENGINE_INPUTS };
enum { FENGINE_SPECTRA, FENGINE_CLIPPED, FENGINE_OUTPUTS };

extern const struct workload fengine_workload;

struct fengine_shape fengine_shape_of(const struct values *shape);
struct values fengine_shape_values(const struct fengine_shape *shape);
struct fengine_input fengine_input_of(void *const inputs[]);
