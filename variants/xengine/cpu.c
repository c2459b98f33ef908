#include "harness/plan/runner.h"
#include "variants/xengine/host.h"

static bool correlate(struct runner *runner, void *state, struct error *error)
{
    struct host_batch batch = {.input = runner->inputs[0],
                               .spectra = plan_value(runner->plan, "spectra"),
                               .integrations = xengine_integrations(&runner->plan->shape),
                               .output = runner->outputs[0],
                               .adds = runner->plan->use.adds};
    return host_correlate(state, &batch, error);
}

static void release(void *state)
{
    host_correlator_release(state);
}

static void describe(struct plan *plan)
{
    struct xengine_shape shape = xengine_shape_of(&plan->shape);
    struct host_settings settings;
    if (!host_read_settings(plan, &settings))
        return;
    struct host_correlator *correlator = plan_state(plan, sizeof *correlator, release);
    if (correlator)
        *correlator = host_correlator_of(&shape, &settings);
    plan->can_add = true;
    plan_stage(plan, "correlate");
    plan_call(plan, correlate);
}

const struct variant xengine_cpu = {
    .workload = &xengine_workload,
    .name = "cpu",
    .idea = "Threads and SIMD on the host, a channel in each lane",
    .file = __FILE__,
    .backends = BACKEND_CPU,
    .parameters = PARAMETERS(HOST_PARAMETERS),
    .describe = describe,
};
