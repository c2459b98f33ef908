#include "variants/cufft.h"
#include "harness/plan/runner.h"
#include "variants/fengine/passes.h"

struct state {
    struct cufft_plans plans;
    int in, out; /* buffers */
    int64_t frames;
};

static bool call_cufft(struct runner *runner, void *context, struct error *error)
{
    struct state *state = context;
    return cufft_queue(&state->plans, runner->device, 0, &runner->buffers[state->in],
                       &runner->buffers[state->out], state->frames, error);
}

static void release(void *context)
{
    struct state *state = context;
    cufft_release(&state->plans);
}

static int transform(struct plan *plan, const int buffers[2], int64_t frames, bool is_first)
{
    struct state *state = is_first ? plan_state(plan, sizeof *state, release) : NULL;
    if (state)
        *state = (struct state){
            {.size = plan_value(plan, "channels"), .sign = -1}, buffers[0], buffers[1], frames};
    plan_call(plan, call_cufft);
    return buffers[1];
}

static void describe(struct plan *plan)
{
    if (cufft_absence())
        plan_decline(plan, "%s; it comes with the CUDA Toolkit", cufft_absence());
    passes_describe(plan, transform);
}

const struct variant fengine_cufft = {
    .workload = &fengine_workload,
    .name = "cufft",
    .idea = "cuFFT between the passes of v0.1",
    .file = __FILE__,
    .backends = BACKEND_CUDA,
    .is_baseline = true,
    .describe = describe,
};
