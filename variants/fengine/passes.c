#include "variants/fengine/passes.h"

enum { POINTS_MAX = 1 << 24, POINT_BYTES = 8 };

void passes_describe(struct plan *plan, transform_function *transform)
{
    struct ports ports = ports_copy_in(plan);
    int64_t channels = ports.shape.channels, total = fengine_streams(&ports.shape) * ports.shape.spectra,
            frames = 1;
    while (2 * frames * channels <= POINTS_MAX && 2 * frames <= total)
        frames *= 2;
    const int buffers[2] = {plan_buffer(plan, "frames", frames * channels * POINT_BYTES),
                            plan_buffer(plan, "bins", frames * channels * POINT_BYTES)};
    plan_define(plan, "block_size", PASSES_BLOCK_SIZE);
    int filter = plan_kernel(plan, "kernels/fengine/passes.cu", "filter"),
        round_bins = plan_kernel(plan, "kernels/fengine/passes.cu", "round_bins");
    plan_stage(plan, "filter");
    plan_clear(plan, ports.outputs[FENGINE_CLIPPED]);
    for (int64_t first = 0; first < total; first += frames) {
        int64_t points = min_i64(frames, total - first) * channels;
        struct geometry geometry = GRID(divide_up(points, PASSES_BLOCK_SIZE), PASSES_BLOCK_SIZE);
        plan_stage(plan, "filter");
        plan_launch(plan, filter, geometry,
                    ARGUMENTS(JOB_ARGUMENTS(ports), ARG_BUFFER(ports.inputs[FENGINE_WEIGHTS]),
                              ARG_BUFFER(buffers[0]), ARG_I64(first), ARG_I32(points)));
        plan_stage(plan, "fft");
        int bins = transform(plan, buffers, frames, first == 0);
        plan_stage(plan, "round");
        plan_launch(plan, round_bins, geometry,
                    ARGUMENTS(JOB_ARGUMENTS(ports), OUTPUT_ARGUMENTS(ports),
                              ARG_BUFFER(ports.inputs[FENGINE_GAINS]), ARG_BUFFER(bins), ARG_I64(first),
                              ARG_I32(points)));
    }
    ports_copy_out(plan, &ports);
}
