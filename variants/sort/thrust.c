#include "variants/primitives/peer.h"

static void describe(struct plan *plan)
{
    peer_describe(plan, "sort", "kernels/sort/thrust.cu", 1);
}

const struct variant sort_thrust_variant = {
    .workload = &sort_workload,
    .name = "thrust",
    .idea = "thrust::sort, on a copy",
    .file = __FILE__,
    .backends = BACKEND_CUDA,
    .is_baseline = true,
    .describe = describe,
};
