#include "variants/xengine/fused.h"

#include "harness/plan/needs.h"

enum { BLOCK_SPECTRA_MAX = 65535, WORDS_MAX = 16 };

const struct parameter fused_block_size = {"block_size", "threads in a block", 256,
                                           CHOICES(32, 64, 128, 256, 512, 1024), CHOICES(128, 256, 512)};
const struct parameter fused_blocks_per_unit = {
    "blocks_per_unit", "blocks launched for each multiprocessor", 2, CHOICES(1, 2, 3, 4, 6, 8, 16), {0}};

void fused_launch(struct plan *plan, int input, int output, int64_t spectra)
{
    struct xengine_shape shape = xengine_shape_of(&plan->shape);
    int64_t block_size = plan_value(plan, "block_size");
    plan_need_atomics_64(plan);

    /* A thread's sums must fit its registers: up to 4 antennas at once, and else tiles of 3 x 3 pairs. */
    int64_t group = shape.antennas <= 4 ? shape.antennas : 3, groups = divide_up(shape.antennas, group);
    int64_t row_words = divide_up(shape.channels * shape.bits / 4, 4), words = min_i64(row_words, WORDS_MAX);
    plan_define(plan, "group", group);
    plan_define(plan, "words", words);

    /* Time is cut into enough slices to fill the device, and to keep each block's sums within 32 bits. */
    int64_t blocks_a_slice = groups * (groups + 1) / 2 * divide_up(row_words, words);
    int64_t run_spectra = 4 * (block_size / words), runs = divide_up(spectra, run_spectra);
    int64_t slices = plan->device.compute_units * plan_value(plan, "blocks_per_unit") / blocks_a_slice;
    slices = max_i64(min_i64(slices, runs), divide_up(runs, BLOCK_SPECTRA_MAX / run_spectra));

    plan_launch(plan, plan_kernel(plan, "kernels/xengine/correlate_fused.cu", "correlate"),
                GRID(slices * blocks_a_slice, block_size),
                ARGUMENTS(ARG_BUFFER(input), ARG_BUFFER(output), ARG_I64(spectra)));
}
