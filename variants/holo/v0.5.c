#include "variants/holo/steps.h"

static void describe(struct plan *plan)
{
    holo_in_one_pass(plan, "kernels/holo/tiled.cu", "sum_tiled");
}

const struct variant holo_v0_5 = {
    .workload = &holo_workload,
    .name = "v0.5",
    .parent = "v0.4",
    .idea = "Tiles in shared memory, and no intermediate array",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&holo_block_size),
    .describe = describe,
};
