#include "variants/scan/tree.h"

static void describe(struct plan *plan)
{
    tree_scan_describe(plan, true);
}

const struct variant scan_v0_3 = {
    .workload = &scan_workload,
    .name = "v0.3",
    .parent = "v0.2",
    .idea = "Launch only the threads that work",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&arrays_block_size),
    .describe = describe,
};
