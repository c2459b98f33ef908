/* An X-engine variant that goes wrong on request, to prove that the harness notices. */
#include <stdlib.h>
#include <unistd.h>

#include "harness/plan/runner.h"
#include "tests/faulty/faults.h"
#include "variants/xengine/fused.h"

enum { RIGHT_BUFFER = 0 };

static bool misbehave(struct runner *runner, void *state, struct error *error)
{
    (void)error;
    int *run_count = state;
    int64_t fault = plan_value(runner->plan, "fault");
    if (fault == FAULT_ABORT)
        abort();
    while (fault == FAULT_HANG || (fault == FAULT_GATE && access("gate", F_OK) == 0))
        usleep(10000);
    if (fault == FAULT_REPEAT && ++*run_count > 1)
        device_fill(runner->device, 0, &runner->buffers[RIGHT_BUFFER], 0, 1, 1);
    return true;
}

static void describe(struct plan *plan)
{
    int64_t output_bytes = plan->footprint.output_bytes[0];
    int right = plan_buffer(plan, "right", output_bytes), output = plan_buffer(plan, "output", output_bytes);
    int input = plan_copy_in(plan, 0);
    plan_state(plan, sizeof(int), NULL);
    plan_stage(plan, "correlate");
    plan_clear(plan, right);
    plan_call(plan, misbehave);
    fused_launch(plan, input, right, plan_value(plan, "spectra"));
    plan_launch(plan, plan_kernel(plan, "tests/faulty/faults.cu", "spoil"), GRID(1, 1),
                ARGUMENTS(ARG_BUFFER(input), ARG_BUFFER(right), ARG_BUFFER(output), ARG_I64(output_bytes / 8),
                          ARG_I64(1ll << 55)));
    plan_copy_out(plan, 0, output);
}

static const struct parameter fault = {
    "fault", "what goes wrong (faults.h)", FAULT_NONE, CHOICES(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11), {0}};

const struct variant xengine_faulty = {
    .workload = &xengine_workload,
    .name = "faulty",
    .idea = "Goes wrong on request",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL,
    .is_slow = true,
    .parameters = PARAMETERS(&fault, &fused_block_size, &fused_blocks_per_unit),
    .describe = describe,
};
