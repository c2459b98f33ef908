/* What a kernel needs that some devices lack. Each declines the plan on such a device, and then returns
 * false. */
#pragma once

#include "harness/plan/plan.h"

bool plan_need_double(struct plan *plan);
bool plan_need_atomics_64(struct plan *plan);

/* Hopper's own instructions: wgmma, and TMA with it. */
bool plan_need_wgmma(struct plan *plan);
