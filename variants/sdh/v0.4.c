#include "variants/sdh/steps.h"

static void describe(struct plan *plan)
{
    struct sdh_buffers buffers = sdh_begin(plan);
    int kernel = plan_kernel(plan, "kernels/sdh/balanced.cu", "count_balanced");
    sdh_count(plan, buffers, kernel, sdh_grid_of_tiles(plan), -1);
}

const struct variant sdh_v0_4 = {
    .workload = &sdh_workload,
    .name = "v0.4",
    .parent = "v0.3",
    .idea = "A balanced triangle, with register tiles",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&sdh_block_size, &sdh_copies, &sdh_points_per_thread, &sdh_blocks_per_unit),
    .describe = describe,
};
