#include "harness/plan/runner.h"
#include "harness/workloads/sdh.h"
#include "reference/sdh.h"

static bool count(struct runner *runner, void *state, struct error *error)
{
    (void)state, (void)error;
    struct sdh_input input = sdh_input_of(&runner->plan->shape, runner->inputs);
    sdh_reference(&input, runner->outputs[0]);
    return true;
}

static void describe(struct plan *plan)
{
    plan_stage(plan, "count");
    plan_call(plan, count);
}

const struct variant sdh_reference_variant = {
    .workload = &sdh_workload,
    .name = "reference",
    .idea = "Plain C on one thread",
    .file = __FILE__,
    .backends = BACKEND_CPU,
    .is_baseline = true,
    .is_slow = true,
    .describe = describe,
};
