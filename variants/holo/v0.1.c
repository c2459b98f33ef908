#include "variants/holo/steps.h"

static void describe(struct plan *plan)
{
    int64_t sources = plan_value(plan, "sources");
    holo_in_batches(plan, (struct holo_batches){"kernels/holo/terms.cu", "store_terms", sources, sources, 1});
}

const struct variant holo_v0_1 = {
    .workload = &holo_workload,
    .name = "v0.1",
    .idea = "A launch for each target, which stores its terms",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&holo_block_size),
    .describe = describe,
};
