#include "variants/scan/tree.h"

static void describe(struct plan *plan)
{
    if (!arrays_fit_32_bits(plan))
        return;
    struct arrays arrays = arrays_copy_in(plan);
    struct geometry grid = arrays_grid(plan, arrays.length);
    int spare = arrays_words(plan, "spare", arrays.length),
        places = arrays_words(plan, "places", arrays.length);
    int mark = plan_kernel(plan, "kernels/sort/split.cu", "mark");
    int split = plan_kernel(plan, "kernels/sort/split.cu", "split");
    struct tree_scan scan = tree_scan_prepare(plan, true);

    plan_stage(plan, "sort");
    for (int bit = 0, from = arrays.input; bit < 32; bit++) {
        int to = bit % 2 ? arrays.output : spare;
        plan_launch(plan, mark, grid,
                    ARGUMENTS(ARG_BUFFER(from), ARG_BUFFER(places), ARG_I64(arrays.length), ARG_I32(bit)));
        tree_scan_launch(plan, &scan, places, arrays.length);
        plan_launch(plan, split, grid,
                    ARGUMENTS(ARG_BUFFER(from), ARG_BUFFER(places), ARG_BUFFER(to), ARG_I64(arrays.length),
                              ARG_I32(bit)));
        from = to;
    }
    arrays_copy_out(plan, &arrays);
}

const struct variant sort_v0_1 = {
    .workload = &sort_workload,
    .name = "v0.1",
    .idea = "A bit a pass, on the work-efficient scan",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&arrays_block_size),
    .describe = describe,
};
