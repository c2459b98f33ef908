/* The stage "fft" is bare FFTW at its best: a measured plan, on frames that are in
 * each thread's cache. The stages around it make an answer that can be checked. */
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "harness/plan/runner.h"
#include "harness/workloads/fengine.h"
#include "kernels/fengine/host.h"

enum { THREAD_POINTS = 1 << 15 };

static const struct parameter halved = {
    "halved", "1 transforms real input as half as many complex points, and parts the bins in another stage",
    1, CHOICES(0, 1), CHOICES(0, 1)};

struct state {
    struct host_fengine engine;
    struct host_fft *fft;
    int64_t thread_runs, run_points;
    cf *frames, *bins; /* [thread][run][spectrum][point] */
    enum frames_state result;
    int64_t first_run;
};

enum pass { FILTER, FFT, ROUND };

static void do_run(struct runner *runner, const struct state *state, enum pass pass, int64_t slot)
{
    const struct host_fengine *engine = &state->engine;
    struct fengine_input input = fengine_input_of(runner->inputs);
    struct host_run run = host_fengine_run_at(engine, state->first_run + slot);
    cf *frames = state->frames + slot * state->run_points, *bins = state->bins + slot * state->run_points;
    if (pass == FILTER)
        host_fengine_filter(engine, &input, run, frames);
    for (int64_t s = 0; pass == FFT && s < run.spectra; s++)
        host_fft_run(state->fft, omp_get_thread_num(), frames + s * engine->frame_points,
                     bins + s * engine->frame_points);
    if (pass == ROUND)
        host_fengine_round(
            engine, &input, run, bins, state->result,
            (struct host_output){runner->outputs[FENGINE_SPECTRA], runner->outputs[FENGINE_CLIPPED]});
}

static bool do_pass(struct runner *runner, const struct state *state, enum pass pass)
{
    int64_t left = host_fengine_run_count(&state->engine) - state->first_run;
    int64_t slots = min_i64(left, state->engine.threads * state->thread_runs);
#pragma omp parallel for num_threads(state->engine.threads) schedule(static, state->thread_runs)
    for (int64_t slot = 0; slot < slots; slot++)
        do_run(runner, state, pass, slot);
    return true;
}

static bool begin(struct runner *runner, void *context, struct error *error)
{
    (void)error;
    struct state *state = context;
    struct fengine_input input = fengine_input_of(runner->inputs);
    host_fengine_begin(&state->engine, &input);
    memset(runner->outputs[FENGINE_CLIPPED], 0,
           (size_t)runner->plan->footprint.output_bytes[FENGINE_CLIPPED]);
    state->first_run = 0;
    return true;
}

static bool filter(struct runner *runner, void *state, struct error *error)
{
    (void)error;
    return do_pass(runner, state, FILTER);
}

static bool transform(struct runner *runner, void *state, struct error *error)
{
    (void)error;
    return do_pass(runner, state, FFT);
}

static bool round_bins(struct runner *runner, void *context, struct error *error)
{
    (void)error;
    struct state *state = context;
    do_pass(runner, state, ROUND);
    state->first_run += state->engine.threads * state->thread_runs;
    return true;
}

static void release(void *context)
{
    struct state *state = context;
    host_fengine_release(&state->engine);
    host_fft_destroy(state->fft);
    free(state->frames);
}

static bool set_up(struct state *state, const struct fengine_shape *shape, int threads, struct error *error)
{
    if (!host_fengine_start(&state->engine, shape, threads, error))
        return false;
    state->run_points = state->engine.run_spectra * state->engine.frame_points;
    state->thread_runs = divide_up(THREAD_POINTS, state->run_points);
    int64_t points = threads * state->thread_runs * state->run_points;
    if (!(state->frames = aligned_alloc(HOST_FFT_ALIGNMENT, 2 * (size_t)points * sizeof(cf))))
        return FAIL_MEMORY(error);
    bool is_real = !shape->is_complex && state->result == FRAMES_BINS;
    state->bins = state->frames + points;
    state->fft = host_fft_create((struct host_fft_settings){is_real ? 2 * shape->channels : shape->channels,
                                                            -1, threads, true, is_real},
                                 error);
    return state->fft != NULL;
}

static void describe(struct plan *plan)
{
    if (fftw_absence())
        plan_decline(plan, "%s; install libfftw3-single3", fftw_absence());
    struct fengine_shape shape = fengine_shape_of(&plan->shape);
    struct state *state = plan_state(plan, sizeof *state, release);
    if (!state)
        return;
    state->result = plan_value(plan, "halved") && !shape.is_complex ? FRAMES_HALVED : FRAMES_BINS;
    if (!set_up(state, &shape, plan->device.compute_units, &plan->failure))
        return;
    plan->is_warm = true;
    plan_stage(plan, "filter");
    plan_call(plan, begin);
    for (int64_t run = 0; run < host_fengine_run_count(&state->engine);
         run += state->engine.threads * state->thread_runs) {
        plan_stage(plan, "filter");
        plan_call(plan, filter);
        plan_stage(plan, "fft");
        plan_call(plan, transform);
        plan_stage(plan, "round");
        plan_call(plan, round_bins);
    }
}

const struct variant fengine_fftw = {
    .workload = &fengine_workload,
    .name = "fftw",
    .idea = "Bare FFTW as a stage of its own",
    .file = __FILE__,
    .backends = BACKEND_CPU,
    .is_baseline = true,
    .parameters = PARAMETERS(&halved),
    .describe = describe,
};
