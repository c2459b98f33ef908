#include "variants/primitives/peer.h"

static void describe(struct plan *plan)
{
    peer_describe(plan, "compact", "kernels/compact/cub.cu", 0);
}

const struct variant compact_cub_variant = {
    .workload = &compact_workload,
    .name = "cub",
    .idea = "CUB's DeviceSelect::If",
    .file = __FILE__,
    .backends = BACKEND_CUDA,
    .is_baseline = true,
    .describe = describe,
};
