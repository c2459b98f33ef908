#include "harness/plan/runner.h"
#include "harness/workloads/sdh.h"
#include "kernels/sdh/host.h"

static bool count(struct runner *runner, void *state, struct error *error)
{
    (void)state;
    struct sdh_input input = sdh_input_of(&runner->plan->shape, runner->inputs);
    return sdh_count_on_host(&input, runner->outputs[0]) || FAIL_MEMORY(error);
}

static void describe(struct plan *plan)
{
    plan_stage(plan, "count");
    plan_call(plan, count);
}

const struct variant sdh_cpu = {
    .workload = &sdh_workload,
    .name = "cpu",
    .idea = "Threads and SIMD on the host, in float away from edges",
    .file = __FILE__,
    .backends = BACKEND_CPU,
    .describe = describe,
};
