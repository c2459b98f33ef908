#include "variants/holo/steps.h"

static void describe(struct plan *plan)
{
    int64_t lanes = plan_value(plan, "lanes");
    plan_define(plan, "group_size", 1);
    holo_in_batches(plan, (struct holo_batches){"kernels/holo/strides.cu", "sum_strides", lanes, lanes, 0});
}

const struct variant holo_v0_3 = {
    .workload = &holo_workload,
    .name = "v0.3",
    .parent = "v0.2",
    .idea = "Algorithm 2: a thread sums its stride of sources first",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&holo_block_size, &holo_lanes),
    .describe = describe,
};
