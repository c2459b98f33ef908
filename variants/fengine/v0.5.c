#include "harness/plan/needs.h"
#include "variants/fengine/fused.h"

static void describe(struct plan *plan)
{
    if (plan_need_wgmma(plan))
        fused_describe(plan, FUSED_CLUSTERS);
}

const struct variant fengine_v0_5 = {
    .workload = &fengine_workload,
    .name = "v0.5",
    .parent = "v0.4",
    .idea = "Long FFTs: the blocks of a cluster filter for each other",
    .file = __FILE__,
    .backends = BACKEND_CUDA,
    .parameters = PARAMETERS(FUSED_PARAMETERS, &fengine_run, &fengine_cluster),
    .describe = describe,
};
