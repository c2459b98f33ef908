#include "variants/xengine/two_pass.h"

static void describe(struct plan *plan)
{
    two_pass_describe(plan, (struct two_pass){
                                .kernels = "kernels/xengine/v0.3.cu",
                                .is_tiled = true,
                            });
}

const struct variant xengine_v0_3 = {
    .workload = &xengine_workload,
    .name = "v0.3",
    .parent = "v0.2",
    .idea = "Shared-memory tile: reads coalesce",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&two_pass_block_size),
    .describe = describe,
};
