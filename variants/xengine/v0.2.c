#include "variants/xengine/two_pass.h"

static void describe(struct plan *plan)
{
    two_pass_describe(plan, (struct two_pass){
                                .kernels = "kernels/xengine/v0.2.cu",
                            });
}

const struct variant xengine_v0_2 = {
    .workload = &xengine_workload,
    .name = "v0.2",
    .parent = "v0.1",
    .idea = "Corner turn moves packed bytes",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&two_pass_block_size),
    .describe = describe,
};
