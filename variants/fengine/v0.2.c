#include "variants/fengine/fused.h"

static void describe(struct plan *plan)
{
    fused_describe(plan, FUSED_ON_CHIP);
}

const struct variant fengine_v0_2 = {
    .workload = &fengine_workload,
    .name = "v0.2",
    .parent = "v0.1",
    .idea = "One kernel, with the FFT on the chip",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(FUSED_PARAMETERS),
    .describe = describe,
};
