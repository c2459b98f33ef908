#include "variants/primitives/peer.h"

static void describe(struct plan *plan)
{
    peer_describe(plan, "compact", "kernels/compact/thrust.cu", 0);
}

const struct variant compact_thrust_variant = {
    .workload = &compact_workload,
    .name = "thrust",
    .idea = "thrust::copy_if",
    .file = __FILE__,
    .backends = BACKEND_CUDA,
    .is_baseline = true,
    .describe = describe,
};
