#include "variants/sdh/steps.h"

static void describe(struct plan *plan)
{
    struct sdh_buffers buffers = sdh_begin(plan);
    int kernel = plan_kernel(plan, "kernels/sdh/tiled.cu", "count_tiled");
    sdh_count(plan, buffers, kernel, sdh_grid_of_points(plan), -1);
}

const struct variant sdh_v0_2 = {
    .workload = &sdh_workload,
    .name = "v0.2",
    .parent = "v0.1",
    .idea = "Tiles of points in shared memory",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&sdh_block_size),
    .describe = describe,
};
