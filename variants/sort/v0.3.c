#include "variants/sort/onesweep.h"

static void describe(struct plan *plan)
{
    onesweep_describe(plan, "kernels/sort/onesweep.cu");
}

const struct variant sort_v0_3 = {
    .workload = &sort_workload,
    .name = "v0.3",
    .parent = "v0.2",
    .idea = "Onesweep: one count, then look-back in each pass",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = ONESWEEP_PARAMETERS,
    .describe = describe,
};
