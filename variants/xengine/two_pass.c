#include "variants/xengine/two_pass.h"

#include "variants/xengine/plain.h"

enum { TILE_SPECTRA = 128, TILE_COLUMNS_MAX = 192, THREE_ANTENNA_SPECTRA_MAX = (1 << 24) - 1 };

const struct parameter two_pass_block_size = {"block_size", "threads in a block", 256,
                                              CHOICES(32, 64, 128, 256, 512, 1024), CHOICES(128, 256, 512)};

static bool is_supported(struct plan *plan, const struct xengine_shape *shape, struct two_pass step)
{
    if (shape->bits != 4)
        return plan_decline(plan, "it takes 4-bit samples only");
    if (xengine_integrations(&plan->shape) != 1)
        return plan_decline(plan, "it takes one integration at a time");
    if (step.is_by_baseline)
        return true;
    if (shape->antennas != 3)
        return plan_decline(plan, "it takes 3 antennas only; v0.6 and later take any number");
    if (shape->spectra > THREE_ANTENNA_SPECTRA_MAX)
        return plan_decline(plan, "its 32-bit sums hold under 2^24 spectra; v0.6 and later take any number");
    if (2 * xengine_baselines(shape) * (int64_t)sizeof(int32_t) * plan_value(plan, "block_size") >
        plan->device.shared_bytes)
        return plan_decline(plan, "its sums outgrow shared memory at this block size");
    return true;
}

static int64_t count_turn_blocks(struct plan *plan, const struct xengine_shape *shape, bool is_tiled)
{
    int64_t columns = shape->antennas * shape->channels, tile_columns = min_i64(columns, TILE_COLUMNS_MAX);
    if (!is_tiled)
        return divide_up(shape->spectra, plan_value(plan, "block_size")) * columns;
    plan_define(plan, "tile_spectra", TILE_SPECTRA);
    plan_define(plan, "tile_columns", tile_columns);
    return divide_up(shape->spectra, TILE_SPECTRA) * divide_up(columns, tile_columns);
}

void two_pass_describe(struct plan *plan, struct two_pass step)
{
    struct xengine_shape shape = xengine_shape_of(&plan->shape);
    if (!xengine_takes_plain_only(plan) || !is_supported(plan, &shape, step))
        return;
    int64_t block_size = plan_value(plan, "block_size"),
            turn_blocks = count_turn_blocks(plan, &shape, step.is_tiled);
    int64_t blocks = shape.channels * (step.is_by_baseline ? xengine_baselines(&shape) : 1);
    int turned = plan_buffer(plan, "turned", plan->footprint.input_bytes[0] * (step.unpacks ? 2 : 1));
    int output = plan_buffer(plan, "output", plan->footprint.output_bytes[0]);

    int input = plan_copy_in(plan, 0);
    plan_stage(plan, "corner_turn");
    plan_launch(plan, plan_kernel(plan, step.kernels, "corner_turn"), GRID(turn_blocks, block_size),
                ARGUMENTS(ARG_BUFFER(input), ARG_BUFFER(turned), ARG_I64(shape.spectra)));
    plan_stage(plan, "correlate");
    plan_launch(plan, plan_kernel(plan, step.kernels, "correlate"), GRID(blocks, block_size),
                ARGUMENTS(ARG_BUFFER(turned), ARG_BUFFER(output), ARG_I64(shape.spectra)));
    plan_copy_out(plan, 0, output);
}
