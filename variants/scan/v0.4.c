#include "variants/scan/tiled.h"

static void describe(struct plan *plan)
{
    struct arrays arrays = arrays_copy_in(plan);
    struct tiled_scan scan = tiled_scan_prepare(plan, arrays.length, plan_value(plan, "block_size"));
    plan_stage(plan, "scan");
    tiled_scan_launch(plan, &scan, arrays.input, arrays.output);
    arrays_copy_out(plan, &arrays);
}

const struct variant scan_v0_4 = {
    .workload = &scan_workload,
    .name = "v0.4",
    .parent = "v0.3",
    .idea = "Tiles in shared memory, without bank conflicts",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&arrays_block_size),
    .describe = describe,
};
