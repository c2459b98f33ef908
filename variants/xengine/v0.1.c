#include "variants/xengine/two_pass.h"

static void describe(struct plan *plan)
{
    two_pass_describe(plan, (struct two_pass){
                                .kernels = "kernels/xengine/v0.1.cu",
                                .unpacks = true,
                            });
}

const struct variant xengine_v0_1 = {
    .workload = &xengine_workload,
    .name = "v0.1",
    .idea = "Naive: unpack in the corner turn",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&two_pass_block_size),
    .describe = describe,
};
