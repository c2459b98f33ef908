#include "variants/primitives/peer.h"

static void describe(struct plan *plan)
{
    peer_describe(plan, "scan", "kernels/scan/thrust.cu", 0);
}

const struct variant scan_thrust_variant = {
    .workload = &scan_workload,
    .name = "thrust",
    .idea = "thrust::exclusive_scan",
    .file = __FILE__,
    .backends = BACKEND_CUDA,
    .is_baseline = true,
    .describe = describe,
};
