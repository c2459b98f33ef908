#include "harness/plan/needs.h"
#include "variants/xengine/tensor.h"

enum {
    UNPACKED_STAGES = 3,
    LINE_BYTES = 128,
    RING_MAX = 8,
    SIGNALS_BYTES = 8 * RING_MAX,
    BLOCK_RESERVE_BYTES = 1024
};

static const struct parameter unit_blocks = {"unit_blocks",
                                             "blocks that share a multiprocessor, up to 64 antennas", 3,
                                             CHOICES(1, 2, 3), CHOICES(1, 2, 3)};
static const struct parameter batch = {"batch",
                                       "channels whose off-diagonal tiles run before their diagonal ones",
                                       16,
                                       CHOICES(1, 4, 16, 64, 256),
                                       {0}};

static void launch(struct plan *plan, struct piece piece)
{
    int64_t antennas = plan_value(plan, "antennas"), bits = plan_value(plan, "bits");
    int64_t tile = antennas <= 64 ? 64 : 128, side = divide_up(antennas, tile), block_size = 2 * tile;
    int64_t resident_blocks = tile == 64 ? plan_value(plan, "unit_blocks") : 1;
    /* The ring of packed operands gets all the shared memory that is left. */
    int64_t plane_bytes = tile * LINE_BYTES,
            fixed_bytes = UNPACKED_STAGES * plane_bytes * 8 / bits + SIGNALS_BYTES;
    int64_t block_bytes =
        (plan->device.shared_bytes + BLOCK_RESERVE_BYTES) / resident_blocks - BLOCK_RESERVE_BYTES;
    int64_t ring = min_i64((block_bytes - fixed_bytes) / plane_bytes, RING_MAX);
    plan_define(plan, "ring", ring);
    plan_define(plan, "tile", tile);
    plan_define(plan, "resident_blocks", resident_blocks);
    int64_t groups = divide_up(plan_value(plan, "channels"), plan_value(plan, "group_channels"));
    tensor_launch(plan, piece,
                  (struct tensor_kernel){.path = "kernels/xengine/correlate_wgmma.cu",
                                         .jobs = groups * side * (side + 1) / 2,
                                         .block_jobs = 1,
                                         .unit_jobs = resident_blocks,
                                         .block_size = block_size,
                                         .shared_bytes = fixed_bytes + ring * plane_bytes});
}

static void describe(struct plan *plan)
{
    /* Small arrays share the 64 rows of an instruction between channels. */
    plan_define(plan, "group_channels",
                max_i64(1, min_i64(64 / plan_value(plan, "antennas"), plan_value(plan, "channels"))));
    if (plan_need_wgmma(plan))
        stream_describe(plan, (struct correlator){tensor_lines_bytes, .launch = launch});
}

const struct variant xengine_v0_10 = {
    .workload = &xengine_workload,
    .name = "v0.10",
    .parent = "v0.9",
    .idea = "Hopper's wgmma",
    .file = __FILE__,
    .backends = BACKEND_CUDA,
    .parameters = PARAMETERS(&unit_blocks, &batch, &turn_words, &tensor_piece_mib, &stream_copy_streams),
    .describe = describe,
};
