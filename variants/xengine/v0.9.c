#include "variants/xengine/tensor.h"

enum { SMALL_ANTENNAS_MAX = 32, SMALL_THREADS = 256, STEP_SPECTRA = 32, UNIT_WARPS = 12 };

static const struct parameter block_size = {"block_size", "threads in a block, above 32 antennas", 128,
                                            CHOICES(64, 128, 192, 384), CHOICES(64, 128, 384)};
static const struct parameter strip_limit = {
    "strip_limit",
    "the most bytes of each antenna that a block has, up to 32 antennas",
    32,
    CHOICES(32, 64, 128),
    {0}};

static void launch_small(struct plan *plan, struct piece piece)
{
    struct xengine_shape shape = xengine_shape_of(&plan->shape);
    int64_t octets = divide_up(shape.antennas, 8), row_bytes = shape.channels * shape.bits / 4,
            strip_bytes = 32;
    /* A step's tile is at most 32 KiB, which keeps a thread's sums and loads within its registers. */
    while (strip_bytes < min_i64(plan_value(plan, "strip_limit"), row_bytes) &&
           2 * strip_bytes * octets <= 128)
        strip_bytes *= 2;
    int64_t sums = strip_bytes / 2 / shape.bits * octets * (2 * octets + 3),
            loads = 16 * divide_up(strip_bytes * shape.antennas, 512);
    int64_t resident_blocks = max_i64(1, min_i64(4, 256 / (sums + loads + 40)));
    plan_define(plan, "strip_bytes", strip_bytes);
    plan_define(plan, "resident_blocks", resident_blocks);

    int64_t strips = divide_up(row_bytes, strip_bytes);
    int64_t slices = tensor_slices(divide_up(piece.spectra, STEP_SPECTRA), STEP_SPECTRA, strips,
                                   resident_blocks * plan->device.compute_units);
    struct geometry geometry = GRID(strips * slices, SMALL_THREADS);
    geometry.shared_bytes = 2 * strip_bytes * 8 * octets * STEP_SPECTRA;
    stream_begin_adding(plan, piece);
    plan_launch(plan, plan_kernel(plan, "kernels/xengine/correlate_mma_small.cu", "correlate"), geometry,
                ARGUMENTS(ARG_BUFFER(piece.input), ARG_BUFFER(piece.output), ARG_I64(piece.spectra)));
}

static void launch_large(struct plan *plan, struct piece piece)
{
    int64_t side = divide_up(plan_value(plan, "antennas"), 32), threads = plan_value(plan, "block_size");
    tensor_launch(plan, piece,
                  (struct tensor_kernel){.path = "kernels/xengine/correlate_mma.cu",
                                         .jobs = plan_value(plan, "channels") * side * (side + 1) / 2,
                                         .block_jobs = threads / 32,
                                         .unit_jobs = UNIT_WARPS,
                                         .block_size = threads});
}

static void describe(struct plan *plan)
{
    plan_define(plan, "group_channels", 1);
    if (plan->device.cuda_arch < 80)
        plan_decline(plan, "it needs sm_80 or later, and this card is sm_%d", plan->device.cuda_arch);
    else if (plan_value(plan, "antennas") <= SMALL_ANTENNAS_MAX &&
             xengine_shape_of(&plan->shape).layout == LAYOUT_TIME_INPUT_CHANNEL)
        stream_describe(plan, (struct correlator){.launch = launch_small});
    else
        stream_describe(plan, (struct correlator){tensor_lines_bytes, .launch = launch_large});
}

const struct variant xengine_v0_9 = {
    .workload = &xengine_workload,
    .name = "v0.9",
    .parent = "v0.8",
    .idea = "int8 tensor cores: mma.sync",
    .file = __FILE__,
    .backends = BACKEND_CUDA,
    .parameters = PARAMETERS(&block_size, &strip_limit, &turn_words, &tensor_piece_mib, &stream_copy_streams),
    .describe = describe,
};
