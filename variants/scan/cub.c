#include "variants/primitives/peer.h"

static void describe(struct plan *plan)
{
    peer_describe(plan, "scan", "kernels/scan/cub.cu", 0);
}

const struct variant scan_cub_variant = {
    .workload = &scan_workload,
    .name = "cub",
    .idea = "CUB's DeviceScan::ExclusiveSum",
    .file = __FILE__,
    .backends = BACKEND_CUDA,
    .is_baseline = true,
    .describe = describe,
};
