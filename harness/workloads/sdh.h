/* The distance histogram. Inputs: the points, and a struct sdh_frame. Output: int64 counts. */
#pragma once

#include "harness/catalog/workload.h"
#include "reference/sdh.h"

enum { SDH_POINTS, SDH_FRAME };
enum { SDH_SIZE_MAX = 1 << 30, SDH_BUCKETS_MAX = 1 << 24 };

extern const struct workload sdh_workload;

struct sdh_input sdh_input_of(const struct values *shape, void *const inputs[]);
struct values sdh_shape_of(const struct sdh_input *input);
