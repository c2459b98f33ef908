#include "variants/scan/tree.h"

static void describe(struct plan *plan)
{
    tree_scan_describe(plan, false);
}

const struct variant scan_v0_2 = {
    .workload = &scan_workload,
    .name = "v0.2",
    .parent = "v0.1",
    .idea = "Work-efficient (Blelloch): up a tree and down again",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&arrays_block_size),
    .describe = describe,
};
