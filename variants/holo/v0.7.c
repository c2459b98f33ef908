#include "variants/holo/steps.h"

static void describe(struct plan *plan)
{
    holo_require_fast(plan);
    holo_in_one_pass(plan, "kernels/holo/mixed.cu", "sum_in_registers");
}

const struct variant holo_v0_7 = {
    .workload = &holo_workload,
    .name = "v0.7",
    .parent = "v0.6",
    .idea = "Mixed precision: the phase in double, the rest in float",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&holo_block_size, &holo_targets_per_thread),
    .describe = describe,
};
