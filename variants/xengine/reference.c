#include "harness/plan/runner.h"
#include "harness/workloads/xengine.h"
#include "reference/xengine.h"

static bool correlate(struct runner *runner, void *state, struct error *error)
{
    (void)state, (void)error;
    struct xengine_shape shape = xengine_shape_of(&runner->plan->shape);
    const uint8_t *input = runner->inputs[0];
    int64_t *output = runner->outputs[0];
    for (int64_t n = 0; n < xengine_integrations(&runner->plan->shape); n++)
        xengine_reference(&shape, input + n * shape.spectra * xengine_spectrum_bytes(&shape), 0,
                          shape.channels, output + n * xengine_output_values(&shape));
    return true;
}

static void describe(struct plan *plan)
{
    plan_stage(plan, "correlate");
    plan_call(plan, correlate);
}

const struct variant xengine_reference_variant = {
    .workload = &xengine_workload,
    .name = "reference",
    .idea = "Plain C on one thread",
    .file = __FILE__,
    .backends = BACKEND_CPU,
    .is_baseline = true,
    .is_slow = true,
    .describe = describe,
};
