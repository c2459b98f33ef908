#include "variants/primitives/tiles.h"

static const struct parameter items = {
    "items", "elements a thread" TILES_FIT_HELP, 32, CHOICES(4, 8, 16, 24, 32, 48, 64), {0}};

static void describe(struct plan *plan)
{
    tiles_fit_items(plan);
    struct arrays arrays = arrays_copy_in(plan);
    plan_stage(plan, "compact");
    int statuses = tiles_sum_statuses(plan);
    tiles_budget_registers(plan, plan_value(plan, "items") + 16);
    /* The tile, and a word for each warp, which may be a single thread. */
    int64_t shared_bytes = 4 * (tiles_length(plan) + plan_value(plan, "block_size")) + 16;
    plan_launch(plan, plan_kernel(plan, "kernels/compact/fused.cu", "compact"),
                tiles_grid(plan, shared_bytes),
                ARGUMENTS(ARG_BUFFER(arrays.input), ARG_BUFFER(arrays.output), ARG_BUFFER(arrays.count),
                          ARG_BUFFER(statuses), ARG_I64(arrays.length)));
    arrays_copy_out(plan, &arrays);
}

const struct variant compact_v0_3 = {
    .workload = &compact_workload,
    .name = "v0.3",
    .parent = "v0.2",
    .idea = "One fused pass with decoupled look-back",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .parameters = PARAMETERS(&arrays_block_size, &items, LOOK_BACK_PARAMETERS),
    .describe = describe,
};
