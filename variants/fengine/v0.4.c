#include "variants/fengine/fused.h"

static void describe(struct plan *plan)
{
    fused_describe(plan, FUSED_INTEGER);
}

const struct variant fengine_v0_4 = {
    .workload = &fengine_workload,
    .name = "v0.4",
    .parent = "v0.3",
    .idea = "8-bit voltages stay packed: two taps in a dp2a",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(FUSED_PARAMETERS, &fengine_run),
    .describe = describe,
};
