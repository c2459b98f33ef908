/* The projector on the host: threads, and a target in each SIMD lane. */
#pragma once

#include "reference/holo.h"

void holo_sum_on_host(const struct holo_input *input, struct phasor *field);
