#include <string.h>

#include "harness/plan/runner.h"
#include "harness/workloads/fengine.h"
#include "kernels/fengine/host.h"

static bool channelise(struct runner *runner, void *state, struct error *error)
{
    struct host_fengine *engine = state;
    struct fengine_shape shape = fengine_shape_of(&runner->plan->shape);
    if (!engine->threads && !host_fengine_start(engine, &shape, runner->plan->device.compute_units, error))
        return false;
    struct fengine_input input = fengine_input_of(runner->inputs);
    memset(runner->outputs[FENGINE_CLIPPED], 0,
           (size_t)runner->plan->footprint.output_bytes[FENGINE_CLIPPED]);
    host_fengine_run(
        engine, &input,
        (struct host_output){runner->outputs[FENGINE_SPECTRA], runner->outputs[FENGINE_CLIPPED]});
    return true;
}

static void release(void *state)
{
    host_fengine_release(state);
}

static void describe(struct plan *plan)
{
    plan_state(plan, sizeof(struct host_fengine), release);
    plan_stage(plan, "channelise");
    plan_call(plan, channelise);
}

const struct variant fengine_cpu = {
    .workload = &fengine_workload,
    .name = "cpu",
    .idea = "Threads and SIMD on the host, around FFTW, within the cache",
    .file = __FILE__,
    .backends = BACKEND_CPU,
    .describe = describe,
};
