#include "variants/holo/steps.h"

static void describe(struct plan *plan)
{
    int64_t lanes = plan_value(plan, "lanes"), group = min_i64(lanes, plan_value(plan, "block_size"));
    plan_define(plan, "group_size", group);
    holo_in_batches(plan,
                    (struct holo_batches){"kernels/holo/strides.cu", "sum_strides", lanes, lanes / group, 0});
}

const struct variant holo_v0_4 = {
    .workload = &holo_workload,
    .name = "v0.4",
    .parent = "v0.3",
    .idea = "Algorithm 3: reduce within the block too",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&holo_block_size, &holo_lanes),
    .describe = describe,
};
