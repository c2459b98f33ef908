#include "reference/dft.h"
#include "variants/fengine/passes.h"

static int transform(struct plan *plan, const int buffers[2], int64_t frames, bool is_first)
{
    int64_t size = plan_value(plan, "channels");
    int roots =
        is_first ? plan_buffer(plan, "roots", size * 2 * (int64_t)sizeof(float)) : plan->buffer_count - 1;
    if (is_first)
        plan_launch(plan, plan_kernel(plan, "kernels/fengine/passes.cu", "make_roots"),
                    GRID(divide_up(size, PASSES_BLOCK_SIZE), PASSES_BLOCK_SIZE),
                    ARGUMENTS(ARG_BUFFER(roots)));
    int from = 0;
    for (int64_t done = 1; done < size; done *= dft_radix(size / done), from = !from)
        plan_launch(plan, plan_kernel(plan, "kernels/dsp/fft_passes.cu", "pass"),
                    GRID(divide_up(frames * size, PASSES_BLOCK_SIZE), PASSES_BLOCK_SIZE),
                    ARGUMENTS(ARG_BUFFER(buffers[from]), ARG_BUFFER(buffers[!from]), ARG_BUFFER(roots),
                              ARG_I32(frames * size), ARG_I32(size), ARG_I32(done),
                              ARG_I32(dft_radix(size / done))));
    return buffers[from];
}

static void describe(struct plan *plan)
{
    struct error refusal;
    if (!dft_check_size(plan_value(plan, "channels"), &refusal))
        plan_decline(plan, "%s", refusal.message);
    plan_define(plan, "has_double", plan->device.has_double);
    passes_describe(plan, transform);
}

const struct variant fengine_v0_1 = {
    .workload = &fengine_workload,
    .name = "v0.1",
    .idea = "A pass over memory for the filter, for each radix of the FFT, and for rounding",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .describe = describe,
};
