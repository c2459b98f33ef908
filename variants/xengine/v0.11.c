#include "harness/plan/needs.h"
#include "variants/xengine/native.h"

enum { ALIGN_THREADS = 256 };

static const struct parameter batch = {"batch",
                                       "channels at the end whose diagonal tiles run after all their others",
                                       16,
                                       CHOICES(1, 4, 16, 64, 256),
                                       {0}};

/* A line of the input is a spectrum, or a run of time. */
struct lines {
    int64_t count, size_bytes;
};

static struct lines lines_of(const struct plan *plan, int64_t spectra)
{
    struct xengine_shape shape = xengine_shape_of(&plan->shape);
    int64_t spectrum_bytes = xengine_spectrum_bytes(&shape),
            time_bytes = xengine_strides(&shape).spectrum * shape.bits / 4;
    return xengine_is_time_major(&shape) ? (struct lines){spectra, spectrum_bytes}
                                         : (struct lines){spectrum_bytes / time_bytes, spectra * time_bytes};
}

/* Copies to shared memory move 4 bytes at least, so other lines are first copied to aligned ones. */
static int64_t aligned_bytes(struct plan *plan, int64_t spectra)
{
    struct lines lines = lines_of(plan, spectra);
    return lines.size_bytes % 4 ? lines.count * round_up(lines.size_bytes, 16) : 0;
}

static struct piece align(struct plan *plan, struct piece piece)
{
    struct xengine_shape shape = xengine_shape_of(&plan->shape);
    struct lines lines = lines_of(plan, piece.spectra);
    plan_stage(plan, "align");
    plan_launch(plan, plan_kernel(plan, "kernels/xengine/align_lines.cu", "align"),
                GRID(divide_up(aligned_bytes(plan, piece.spectra) / 16, ALIGN_THREADS), ALIGN_THREADS),
                ARGUMENTS(ARG_BUFFER(piece.input), ARG_BUFFER(piece.scratch), ARG_I64(lines.count),
                          ARG_I64(lines.size_bytes)));
    piece.input = piece.scratch;
    if (!xengine_is_time_major(&shape)) /* the zeros are more spectra, which add nothing */
        piece.spectra = round_up(lines.size_bytes, 16) / (lines.size_bytes / piece.spectra);
    return piece;
}

static void launch(struct plan *plan, struct piece piece)
{
    struct xengine_shape shape = xengine_shape_of(&plan->shape);
    struct native_tiling tiling = native_tiling_of(&shape);
    int64_t line_bytes = lines_of(plan, piece.spectra).size_bytes;
    plan_define(plan, "alignment", line_bytes % 4 == 0 && line_bytes % 16 != 0 ? 4 : 16);
    if (line_bytes % 4)
        piece = align(plan, piece);

    struct native_copiers copiers = {.warpgroups = 1, .stage_spectra = turn_stage_spectra(plan)};
    int64_t jobs = tiling.sets * tiling.set_jobs, places = plan->device.compute_units;
    int64_t slices =
        tensor_slices(divide_up(piece.spectra, copiers.stage_spectra), copiers.stage_spectra, jobs, places);
    struct geometry geometry = native_begin(plan, piece, copiers, min_i64(jobs * slices, places), slices);
    if (tiling.set_jobs > 1)
        plan_clear(plan, piece.counts);
    plan_launch(plan, plan_kernel(plan, "kernels/xengine/correlate_native.cu", "correlate"), geometry,
                ARGUMENTS(ARG_BUFFER(piece.input), ARG_BUFFER(piece.output), ARG_BUFFER(piece.counts),
                          ARG_I64(piece.spectra), ARG_I32(slices)));
}

static void describe(struct plan *plan)
{
    if (xengine_shape_of(&plan->shape).layout == LAYOUT_TIME_INPUT_CHANNEL)
        plan_decline(plan, "it takes every layout but the default, which needs a corner turn");
    else if (plan_need_wgmma(plan))
        stream_describe(plan, (struct correlator){aligned_bytes, launch, sizeof(uint32_t)});
}

const struct variant xengine_v0_11 = {
    .workload = &xengine_workload,
    .name = "v0.11",
    .parent = "v0.10",
    .idea = "No corner turn: read the telescope's layout",
    .file = __FILE__,
    .backends = BACKEND_CUDA,
    .parameters = PARAMETERS(&batch, &tensor_piece_mib, &stream_copy_streams),
    .describe = describe,
};
