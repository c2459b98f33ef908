#include "variants/scan/tree.h"

static void describe(struct plan *plan)
{
    if (!arrays_fit_32_bits(plan))
        return;
    struct arrays arrays = arrays_copy_in(plan);
    struct geometry grid = arrays_grid(plan, arrays.length);
    int places = arrays_words(plan, "places", arrays.length);
    struct tree_scan scan = tree_scan_prepare(plan, true);

    plan_stage(plan, "map");
    plan_launch(plan, plan_kernel(plan, "kernels/compact/map_scatter.cu", "mark"), grid,
                ARGUMENTS(ARG_BUFFER(arrays.input), ARG_BUFFER(places), ARG_I64(arrays.length)));
    plan_stage(plan, "scan");
    tree_scan_launch(plan, &scan, places, arrays.length);
    plan_stage(plan, "scatter");
    plan_launch(plan, plan_kernel(plan, "kernels/compact/map_scatter.cu", "scatter"), grid,
                ARGUMENTS(ARG_BUFFER(arrays.input), ARG_BUFFER(places), ARG_BUFFER(arrays.output),
                          ARG_BUFFER(arrays.count), ARG_I64(arrays.length)));
    arrays_copy_out(plan, &arrays);
}

const struct variant compact_v0_2 = {
    .workload = &compact_workload,
    .name = "v0.2",
    .parent = "v0.1",
    .idea = "Map, work-efficient scan and scatter on the device",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&arrays_block_size),
    .describe = describe,
};
