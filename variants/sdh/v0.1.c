#include "variants/sdh/steps.h"

static void describe(struct plan *plan)
{
    struct sdh_buffers buffers = sdh_begin(plan);
    int kernel = plan_kernel(plan, "kernels/sdh/naive.cu", "count_naive");
    sdh_count(plan, buffers, kernel, sdh_grid_of_points(plan), -1);
}

const struct variant sdh_v0_1 = {
    .workload = &sdh_workload,
    .name = "v0.1",
    .idea = "A thread a point, with global atomics",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&sdh_block_size),
    .describe = describe,
};
