#include "variants/fengine/fused.h"

static void describe(struct plan *plan)
{
    fused_describe(plan, FUSED_SLIDING);
}

const struct variant fengine_v0_3 = {
    .workload = &fengine_workload,
    .name = "v0.3",
    .parent = "v0.2",
    .idea = "A thread filters a run of spectra from the same loads",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(FUSED_PARAMETERS, &fengine_run),
    .describe = describe,
};
