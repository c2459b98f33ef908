#include "variants/xengine/fused.h"

static void describe(struct plan *plan)
{
    if (xengine_integrations(&plan->shape) != 1) {
        plan_decline(plan, "it takes one integration at a time");
        return;
    }
    plan->is_pinned = plan->can_add = true;
    int output = plan_buffer(plan, "output", plan->footprint.output_bytes[0]);
    int input = plan_copy_in(plan, 0);
    plan_stage(plan, "correlate");
    if (!plan->use.adds)
        plan_clear(plan, output);
    fused_launch(plan, input, output, plan_value(plan, "spectra"));
    plan_copy_out(plan, 0, output);
}

const struct variant xengine_v0_7 = {
    .workload = &xengine_workload,
    .name = "v0.7",
    .parent = "v0.6",
    .idea = "No corner turn: byte permutes and dp4a",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&fused_block_size, &fused_blocks_per_unit),
    .describe = describe,
};
