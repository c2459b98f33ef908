#include "variants/primitives/tiles.h"

static const struct parameter items = {
    "items", "elements a thread", 32, CHOICES(4, 8, 16, 24, 32, 48, 64), {0}};

static void describe(struct plan *plan)
{
    struct arrays arrays = arrays_copy_in(plan);
    plan_stage(plan, "scan");
    int statuses = tiles_sum_statuses(plan);
    tiles_budget_registers(plan, plan_value(plan, "items") + 24);
    plan_launch(plan, plan_kernel(plan, "kernels/scan/single_pass.cu", "scan"), tiles_grid(plan, 0),
                ARGUMENTS(ARG_BUFFER(arrays.input), ARG_BUFFER(arrays.output), ARG_BUFFER(statuses),
                          ARG_I64(arrays.length)));
    arrays_copy_out(plan, &arrays);
}

const struct variant scan_v0_5 = {
    .workload = &scan_workload,
    .name = "v0.5",
    .parent = "v0.4",
    .idea = "One pass: decoupled look-back and vector loads",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&arrays_block_size, &items, LOOK_BACK_PARAMETERS),
    .describe = describe,
};
