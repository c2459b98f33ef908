#include "variants/xengine/two_pass.h"

static void describe(struct plan *plan)
{
    plan->is_pinned = true;
    two_pass_describe(plan, (struct two_pass){
                                .kernels = "kernels/xengine/v0.6.cu",
                                .is_tiled = true,
                                .is_by_baseline = true,
                            });
}

const struct variant xengine_v0_6 = {
    .workload = &xengine_workload,
    .name = "v0.6",
    .parent = "v0.5",
    .idea = "Any antenna count: a block a baseline",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&two_pass_block_size),
    .describe = describe,
};
