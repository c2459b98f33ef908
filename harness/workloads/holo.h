/* The holographic projector. Inputs: struct source[] and struct position[]. Output: struct phasor[]. */
#pragma once

#include "harness/catalog/workload.h"
#include "reference/holo.h"

enum { HOLO_SOURCES, HOLO_TARGETS };
enum { HOLO_POINTS_MAX = 1 << 28 };

extern const struct workload holo_workload;

struct holo_input holo_input_of(const struct values *shape, void *const inputs[]);
struct values holo_shape_of(int64_t sources, int64_t targets, bool is_fast);

/* The largest error allowed, over the largest modulus. */
double holo_tolerance(bool is_fast);
