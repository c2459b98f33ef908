#include "harness/plan/runner.h"
#include "harness/workloads/holo.h"
#include "kernels/holo/host.h"

static bool sum(struct runner *runner, void *state, struct error *error)
{
    (void)state, (void)error;
    struct holo_input input = holo_input_of(&runner->plan->shape, runner->inputs);
    holo_sum_on_host(&input, runner->outputs[0]);
    return true;
}

static void describe(struct plan *plan)
{
    plan_stage(plan, "sum");
    plan_call(plan, sum);
}

const struct variant holo_cpu = {
    .workload = &holo_workload,
    .name = "cpu",
    .idea = "Threads and SIMD on the host, a target in each lane",
    .file = __FILE__,
    .backends = BACKEND_CPU,
    .describe = describe,
};
