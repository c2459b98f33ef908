/* For steps that know only the default layout and output. */
#pragma once

#include "harness/plan/plan.h"
#include "harness/workloads/xengine.h"

/* Declines the others, and then returns false. */
static inline bool xengine_takes_plain_only(struct plan *plan)
{
    struct xengine_shape shape = xengine_shape_of(&plan->shape);
    return (shape.layout == LAYOUT_TIME_INPUT_CHANNEL && xengine_has_plain_output(&shape)) ||
           plan_decline(plan, "it takes only the default layout, order and sum_bits; v0.7 takes any");
}
