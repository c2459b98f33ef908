#include "harness/plan/runner.h"
#include "harness/workloads/holo.h"
#include "reference/holo.h"

static bool sum(struct runner *runner, void *state, struct error *error)
{
    (void)state, (void)error;
    struct holo_input input = holo_input_of(&runner->plan->shape, runner->inputs);
    struct phasor *field = runner->outputs[0];
    for (int64_t m = 0; m < input.target_count; m++)
        field[m] = holo_reference(&input, m);
    return true;
}

static void describe(struct plan *plan)
{
    plan_stage(plan, "sum");
    plan_call(plan, sum);
}

const struct variant holo_reference_variant = {
    .workload = &holo_workload,
    .name = "reference",
    .idea = "Plain C in long double, on one thread",
    .file = __FILE__,
    .backends = BACKEND_CPU,
    .is_baseline = true,
    .is_slow = true,
    .describe = describe,
};
