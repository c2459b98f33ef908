#include "variants/xengine/two_pass.h"

static void describe(struct plan *plan)
{
    two_pass_describe(plan, (struct two_pass){
                                .kernels = "kernels/xengine/v0.4.cu",
                                .is_tiled = true,
                            });
}

const struct variant xengine_v0_4 = {
    .workload = &xengine_workload,
    .name = "v0.4",
    .parent = "v0.3",
    .idea = "Writes coalesce too",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&two_pass_block_size),
    .describe = describe,
};
