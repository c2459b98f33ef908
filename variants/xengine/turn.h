/* The corner turn in registers, which comes before the tensor-core kernels. */
#pragma once

#include "harness/plan/plan.h"
#include "harness/workloads/xengine.h"

extern const struct parameter turn_words;

/* Its output is padded to whole stages of this many spectra. */
int64_t turn_stage_spectra(const struct plan *plan);

/* The stage "corner_turn", with a kernel file that includes turn_registers.h. */
void turn_launch(struct plan *plan, const char *path, int input, int turned, int64_t spectra);
