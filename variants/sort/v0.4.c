#include "variants/sort/onesweep.h"

static void describe(struct plan *plan)
{
    onesweep_describe(plan, "kernels/sort/optimistic.cu");
}

const struct variant sort_v0_4 = {
    .workload = &sort_workload,
    .name = "v0.4",
    .parent = "v0.3",
    .idea = "Rank by shared atomics, and check the order",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = ONESWEEP_PARAMETERS,
    .describe = describe,
};
