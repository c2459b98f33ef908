/* The histogram on the host: float distances in SIMD lanes, redone in double near a bucket's edge. */
#pragma once

#include "reference/sdh.h"

/* False if memory runs out. */
bool sdh_count_on_host(const struct sdh_input *input, int64_t *counts);
