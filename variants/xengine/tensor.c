#include "variants/xengine/tensor.h"

enum { LINE_BYTES = 128, FEWEST_STEPS = 4, GATHER_LINES = 32 };

const struct parameter tensor_piece_mib = STREAM_PIECE_MIB(2048);

int64_t tensor_lines_bytes(struct plan *plan, int64_t spectra)
{
    int64_t rows = round_up(plan_value(plan, "channels"), plan_value(plan, "group_channels")) *
                   plan_value(plan, "antennas");
    return rows * divide_up(spectra, turn_stage_spectra(plan)) * LINE_BYTES;
}

int64_t tensor_slices(int64_t steps, int64_t step_spectra, int64_t jobs, int64_t places)
{
    int64_t fewest = divide_up(steps, SLICE_SPECTRA_MAX / step_spectra);
    int64_t waves = divide_up(fewest * jobs, places); /* as many as that takes, each full */
    return max_i64(fewest, min_i64(waves * places / jobs, steps / FEWEST_STEPS));
}

static void launch_turn(struct plan *plan, struct piece piece, int64_t stages)
{
    struct xengine_shape shape = xengine_shape_of(&plan->shape);
    if (xengine_is_time_major(&shape)) {
        turn_launch(plan, "kernels/xengine/turn_lines.cu", piece.input, piece.scratch, piece.spectra);
        return;
    }
    plan_stage(plan, "corner_turn");
    plan_launch(plan, plan_kernel(plan, "kernels/xengine/gather_lines.cu", "corner_turn"),
                GRID(divide_up(shape.antennas * shape.channels * stages, GATHER_LINES), 8 * GATHER_LINES),
                ARGUMENTS(ARG_BUFFER(piece.input), ARG_BUFFER(piece.scratch), ARG_I64(piece.spectra)));
}

void tensor_launch(struct plan *plan, struct piece piece, struct tensor_kernel kernel)
{
    int64_t stages = divide_up(piece.spectra, turn_stage_spectra(plan));
    int64_t slices = tensor_slices(stages, turn_stage_spectra(plan), kernel.jobs,
                                   kernel.unit_jobs * plan->device.compute_units);
    plan_define(plan, "adds", piece.adds || slices > 1);
    launch_turn(plan, piece, stages);
    plan_stage(plan, "correlate");
    if (slices > 1)
        stream_begin_adding(plan, piece);
    struct geometry geometry = GRID(divide_up(kernel.jobs * slices, kernel.block_jobs), kernel.block_size);
    geometry.shared_bytes = kernel.shared_bytes;
    plan_launch(
        plan, plan_kernel(plan, kernel.path, "correlate"), geometry,
        ARGUMENTS(ARG_BUFFER(piece.scratch), ARG_BUFFER(piece.output), ARG_I64(stages), ARG_I32(slices)));
}
