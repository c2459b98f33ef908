#include "variants/xengine/tensor.h"

enum { SHARED_STAGES = 3 };

static const struct parameter ring = {"ring", "stages that a diagonal tile holds in registers", 3,
                                      CHOICES(2, 3, 4), CHOICES(2, 3, 4)};
static const struct parameter unit_warps = {
    "unit_warps", "warps on a multiprocessor, where registers allow", 12, CHOICES(8, 12, 16), {0}};
static const struct parameter batch = {"batch",
                                       "channels whose off-diagonal tiles run before their diagonal ones",
                                       16,
                                       CHOICES(1, 4, 16, 64, 256),
                                       {0}};

static void launch(struct plan *plan, struct piece piece)
{
    int64_t antennas = plan_value(plan, "antennas"), bits = plan_value(plan, "bits");
    int64_t tile = antennas <= 64 ? 64 : 128, side = divide_up(antennas, tile), block_size = 2 * tile;
    bool has_two_accumulators = side > 1 || bits == 8;
    int64_t resident_blocks =
        tile == 128 && has_two_accumulators ? 1 : 32 * plan_value(plan, "unit_warps") / block_size;
    plan_define(plan, "tile", tile);
    plan_define(plan, "resident_blocks", resident_blocks);
    int64_t groups = divide_up(plan_value(plan, "channels"), plan_value(plan, "group_channels"));
    tensor_launch(
        plan, piece,
        (struct tensor_kernel){.path = "kernels/xengine/correlate_wgmma.cu",
                               .jobs = groups * side * (side + 1) / 2,
                               .block_jobs = 1,
                               .unit_jobs = resident_blocks,
                               .block_size = block_size,
                               .shared_bytes = SHARED_STAGES * tile * 2 * turn_stage_spectra(plan)});
}

static void describe(struct plan *plan)
{
    /* Small arrays share the 64 rows of an instruction between channels. */
    plan_define(plan, "group_channels",
                max_i64(1, min_i64(64 / plan_value(plan, "antennas"), plan_value(plan, "channels"))));
    if (plan->device.cuda_arch != 90)
        plan_decline(plan, "it needs Hopper (sm_90), and this card is sm_%d", plan->device.cuda_arch);
    else
        stream_describe(plan, (struct correlator){tensor_lines_bytes, launch});
}

const struct variant xengine_v0_10 = {
    .workload = &xengine_workload,
    .name = "v0.10",
    .parent = "v0.9",
    .idea = "Hopper's wgmma",
    .file = __FILE__,
    .backends = BACKEND_CUDA,
    .parameters =
        PARAMETERS(&ring, &unit_warps, &batch, &turn_words, &tensor_piece_mib, &stream_copy_streams),
    .describe = describe,
};
