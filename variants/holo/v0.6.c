#include "variants/holo/steps.h"

static void describe(struct plan *plan)
{
    holo_in_one_pass(plan, "kernels/holo/lean.cu", "sum_in_registers");
}

const struct variant holo_v0_6 = {
    .workload = &holo_workload,
    .name = "v0.6",
    .parent = "v0.5",
    .idea = "One reciprocal root and two polynomials, in registers",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&holo_block_size, &holo_targets_per_thread),
    .describe = describe,
};
