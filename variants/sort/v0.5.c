#include "variants/sort/onesweep.h"

static void describe(struct plan *plan)
{
    onesweep_describe(plan, "kernels/sort/aligned.cu");
}

const struct variant sort_v0_5 = {
    .workload = &sort_workload,
    .name = "v0.5",
    .parent = "v0.4",
    .idea = "Write each run in whole cache lines",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = ONESWEEP_PARAMETERS,
    .describe = describe,
};
