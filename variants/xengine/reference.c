#include <stdlib.h>

#include "harness/plan/runner.h"
#include "harness/workloads/xengine.h"
#include "reference/xengine.h"

static bool correlate(struct runner *runner, void *state, struct error *error)
{
    (void)state;
    struct xengine_shape shape = xengine_shape_of(&runner->plan->shape);
    bool is_plain = xengine_has_plain_output(&shape);
    int64_t *upper = is_plain ? NULL : allocate((size_t)xengine_output_values(&shape), sizeof *upper, error);
    if (!is_plain && !upper)
        return false;
    for (int64_t n = 0; n < xengine_integrations(&runner->plan->shape); n++) {
        void *output = (char *)runner->outputs[0] + n * xengine_output_bytes(&shape);
        xengine_reference(
            &shape, (const uint8_t *)runner->inputs[0] + n * shape.spectra * xengine_spectrum_bytes(&shape),
            0, shape.channels, is_plain ? output : upper);
        if (!is_plain)
            xengine_reorder(&shape, upper, output);
    }
    free(upper);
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
