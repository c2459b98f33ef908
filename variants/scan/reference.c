#include "harness/plan/runner.h"
#include "harness/workloads/primitives.h"
#include "reference/primitives.h"

static bool scan(struct runner *runner, void *state, struct error *error)
{
    (void)state, (void)error;
    scan_reference(runner->inputs[0], runner->outputs[0], primitives_length(&runner->plan->shape));
    return true;
}

static void describe(struct plan *plan)
{
    plan_stage(plan, "scan");
    plan_call(plan, scan);
}

const struct variant scan_reference_variant = {
    .workload = &scan_workload,
    .name = "reference",
    .idea = "A loop on one host thread",
    .file = __FILE__,
    .backends = BACKEND_CPU,
    .is_baseline = true,
    .describe = describe,
};
