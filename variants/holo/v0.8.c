#include "variants/holo/steps.h"

static const struct parameter float_root = {
    "float_root", "1 takes the rough reciprocal root in float, 0 in double", 0, CHOICES(0, 1), {0}};

static void describe(struct plan *plan)
{
    holo_require_fast(plan);
    holo_in_one_pass(plan, "kernels/holo/centred.cu", "sum_centred");
}

const struct variant holo_v0_8 = {
    .workload = &holo_workload,
    .name = "v0.8",
    .parent = "v0.7",
    .idea = "Fewer operations in double, in each tile's own frame",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&holo_block_size, &holo_targets_per_thread, &float_root),
    .describe = describe,
};
