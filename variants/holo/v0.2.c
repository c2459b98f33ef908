#include "variants/holo/steps.h"

static void describe(struct plan *plan)
{
    int64_t sources = plan_value(plan, "sources");
    holo_in_batches(plan, (struct holo_batches){"kernels/holo/terms.cu", "store_terms", sources, sources, 0});
}

const struct variant holo_v0_2 = {
    .workload = &holo_workload,
    .name = "v0.2",
    .parent = "v0.1",
    .idea = "Algorithm 1: store every term of a batch of targets",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&holo_block_size),
    .describe = describe,
};
