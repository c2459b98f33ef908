#include "harness/plan/runner.h"
#include "harness/workloads/primitives.h"
#include "reference/primitives.h"

static bool sort(struct runner *runner, void *state, struct error *error)
{
    (void)state, (void)error;
    sort_reference(runner->inputs[0], runner->outputs[0], runner->buffers[0].inner,
                   primitives_length(&runner->plan->shape));
    return true;
}

static void describe(struct plan *plan)
{
    plan_buffer(plan, "spare", plan->footprint.input_bytes[0]);
    plan_stage(plan, "sort");
    plan_call(plan, sort);
}

const struct variant sort_reference_variant = {
    .workload = &sort_workload,
    .name = "reference",
    .idea = "A byte a pass on one host thread",
    .file = __FILE__,
    .backends = BACKEND_CPU,
    .is_baseline = true,
    .describe = describe,
};
