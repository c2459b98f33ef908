#include "variants/primitives/peer.h"

static void describe(struct plan *plan)
{
    peer_describe(plan, "sort", "kernels/sort/cub.cu", 1);
}

const struct variant sort_cub_variant = {
    .workload = &sort_workload,
    .name = "cub",
    .idea = "CUB's DeviceRadixSort::SortKeys",
    .file = __FILE__,
    .backends = BACKEND_CUDA,
    .is_baseline = true,
    .describe = describe,
};
