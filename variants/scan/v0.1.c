#include "variants/primitives/arrays.h"

static void describe(struct plan *plan)
{
    struct arrays arrays = arrays_copy_in(plan);
    int shift = plan_kernel(plan, "kernels/scan/naive.cu", "shift");
    int add_back = plan_kernel(plan, "kernels/scan/naive.cu", "add_back");
    struct geometry grid = arrays_grid(plan, arrays.length);
    int turns[2] = {arrays.output, arrays_words(plan, "spare", arrays.length)}, now = 0;

    plan_stage(plan, "scan");
    plan_launch(plan, shift, grid,
                ARGUMENTS(ARG_BUFFER(arrays.input), ARG_BUFFER(turns[now]), ARG_I64(arrays.length)));
    for (int64_t distance = 1; distance < arrays.length; distance *= 2, now = !now)
        plan_launch(plan, add_back, grid,
                    ARGUMENTS(ARG_BUFFER(turns[now]), ARG_BUFFER(turns[!now]), ARG_I64(arrays.length),
                              ARG_I64(distance)));
    arrays.output = turns[now];
    arrays_copy_out(plan, &arrays);
}

const struct variant scan_v0_1 = {
    .workload = &scan_workload,
    .name = "v0.1",
    .idea = "Naive (Hillis-Steele): n additions in each of log n passes",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&arrays_block_size),
    .describe = describe,
};
