#include "harness/plan/runner.h"
#include "harness/workloads/primitives.h"
#include "reference/primitives.h"

static bool compact(struct runner *runner, void *state, struct error *error)
{
    (void)state, (void)error;
    int64_t *count = runner->outputs[1];
    *count =
        compact_reference(runner->inputs[0], runner->outputs[0], primitives_length(&runner->plan->shape));
    return true;
}

static void describe(struct plan *plan)
{
    plan_stage(plan, "compact");
    plan_call(plan, compact);
}

const struct variant compact_reference_variant = {
    .workload = &compact_workload,
    .name = "reference",
    .idea = "A loop on one host thread, without a scan",
    .file = __FILE__,
    .backends = BACKEND_CPU,
    .is_baseline = true,
    .describe = describe,
};
