/* The timed variants of every signal-processing workload. They run the stages that `harness dsp` runs. */
#include <inttypes.h>
#include <string.h>

#include "harness/plan/runner.h"
#include "harness/workloads/dsp.h"
#include "variants/dsp/chain.h"
#include "variants/dsp/transform.h"
#include "variants/dsp/volk.h"

struct state {
    struct dsp_series series;
    int stage_count;
    struct stage stages[DSP_SERIES_MAX];
    struct chain *chain;
};

static void release(void *opaque)
{
    struct state *state = opaque;
    chain_destroy(state->chain);
    for (int i = 0; i < state->stage_count; i++)
        stage_release(&state->stages[i]);
    dsp_series_release(&state->series);
}

/* The inputs are wires 0 and 1, and block N writes wires 2N + 2 and 2N + 3. */
static void fill_stage(struct stage *stage, const struct dsp_series *series, int first, int count)
{
    const struct block *head = series->blocks[first], *tail = series->blocks[first + count - 1];
    for (int n = first; n < first + count; n++)
        stage->nodes[stage->node_count++] =
            (struct node){series->blocks[n], {2 * n, 2 * n + 1}, {2 * n + 2, 2 * n + 3}};
    for (int i = 0; i < head->input_count; i++)
        stage->inputs[stage->input_count++] = (struct port){2 * first + i, head->input_type};
    for (int i = 0; i < tail->output_count; i++)
        stage->outputs[stage->output_count++] = (struct port){2 * (first + count) + i, tail->output_type};
}

/* The plan compiles the kernels, so that a failure has its status; the stage then finds them in the cache. */
static void describe_stage(struct plan *plan, struct stage *stage, bool is_baseline)
{
    struct error error;
    stage->info = plan->device;
    stage->capacity = plan_value(plan, "size");
    stage->settings = stage_settings_of(&plan->params);
    stage->settings.is_baseline = is_baseline;
    if (!stage_describe(stage, &error))
        plan_decline(plan, "%s", error.message);
    int64_t threads = values_get_or(&stage->constants, "block_size", stage->settings.block_size);
    if (stage->settings.block_size && threads != stage->settings.block_size)
        plan_decline(plan, "an FFT of this size needs a block of %" PRId64 " threads", threads);
    for (int i = 0; plan_is_sound(plan) && i < stage->kernel_count; i++) {
        char *source = strdup(stage->kernels[i].source);
        if (source)
            plan->kernels[plan->kernel_count++] =
                (struct plan_kernel){.source = source, .entry = stage->kernels[i].entry};
        else
            FAIL_MEMORY(&plan->failure);
    }
}

enum manner { FUSED, APART, BASELINE };

static struct state *describe_stages(struct plan *plan, enum manner manner)
{
    struct state *state = plan_state(plan, sizeof *state, release);
    if (!state || !dsp_series_create(&state->series, plan->workload, &plan->shape, &plan->failure))
        return NULL;
    int together = manner == APART ? 1 : state->series.count;
    for (int first = 0; first < state->series.count; first += together) {
        struct stage *stage = &state->stages[state->stage_count++];
        fill_stage(stage, &state->series, first, together);
        describe_stage(plan, stage, manner == BASELINE);
    }
    return state;
}

/* Each stage takes its inputs from `buffers` and writes those that follow. */
static bool run_stages(struct runner *runner, struct state *state, const struct buffer *buffers,
                       struct error *error)
{
    for (struct stage *stage = state->stages; stage < state->stages + state->stage_count; stage++) {
        struct work work = {.count = stage->capacity};
        for (int i = 0; i < stage->input_count; i++)
            work.inputs[i] = buffers++;
        for (int i = 0; i < stage->output_count; i++)
            work.outputs[i] = buffers + i;
        if ((!stage->device && !stage_open(stage, runner->device, error)) || !stage->run(stage, &work, error))
            return false;
    }
    return true;
}

static bool run_on_device(struct runner *runner, void *state, struct error *error)
{
    return run_stages(runner, state, runner->buffers, error);
}

static void describe_on_device(struct plan *plan, enum manner manner)
{
    const struct footprint *footprint = &plan->footprint;
    struct state *state = describe_stages(plan, manner);
    plan->is_pinned = true;
    for (int i = 0; i < footprint->input_count; i++)
        plan_copy_in(plan, i);
    for (int i = 1; state && i < state->stage_count; i++)
        plan_buffer(plan, "between", footprint->output_bytes[0]);
    plan_stage(plan, "compute");
    plan_call(plan, run_on_device);
    for (int i = 0; i < footprint->output_count; i++)
        plan_copy_out(plan, i, plan_buffer(plan, "output", footprint->output_bytes[i]));
}

static void describe_plain(struct plan *plan)
{
    describe_on_device(plan, FUSED);
}

static void describe_unfused(struct plan *plan)
{
    describe_on_device(plan, APART);
}

static void describe_cufft(struct plan *plan)
{
    if (cufft_absence())
        plan_decline(plan, "%s", cufft_absence());
    describe_on_device(plan, BASELINE);
}

static bool start_chain(struct runner *runner, struct state *state, struct error *error)
{
    const struct plan *plan = runner->plan;
    if (!(state->chain = chain_create(runner->device, error)))
        return false;
    int count = state->series.count;
    state->series.count = 0; /* the chain takes them */
    state->chain->settings = stage_settings_of(&plan->params);
    return chain_add_series(state->chain, state->series.blocks, count, plan->device.id, error) &&
           chain_start(state->chain, min_i64(plan_value(plan, "size"), plan_value(plan, "piece")), error);
}

static bool run_chain(struct runner *runner, void *opaque, struct error *error)
{
    struct state *state = opaque;
    int64_t output_counts[2];
    if (!state->chain && !start_chain(runner, state, error))
        return false;
    chain_rewind(state->chain);
    return chain_push(state->chain, (const void *const *)runner->inputs, plan_value(runner->plan, "size"),
                      true, runner->outputs, output_counts, error);
}

static void describe_overlap(struct plan *plan)
{
    describe_stages(plan, FUSED);
    plan->is_pinned = plan->is_streamed = true;
    plan_call(plan, run_chain);
}

static bool run_on_host(struct runner *runner, void *state, struct error *error)
{
    const struct footprint *footprint = &runner->plan->footprint;
    struct buffer buffers[4] = {0};
    for (int i = 0; i < footprint->input_count + footprint->output_count; i++)
        buffers[i].inner =
            i < footprint->input_count ? runner->inputs[i] : runner->outputs[i - footprint->input_count];
    return run_stages(runner, state, buffers, error);
}

/* In a flowgraph a block's input was written a moment ago, so a small buffer is in the cache. */
static void describe_on_host(struct plan *plan, enum manner manner)
{
    describe_stages(plan, manner);
    plan->is_warm = true;
    plan_call(plan, run_on_host);
}

static void describe_threads(struct plan *plan)
{
    describe_on_host(plan, FUSED);
}

static void describe_volk(struct plan *plan)
{
    const char *absence = volk_absence() ? volk_absence() : fftw_absence();
    if (absence)
        plan_decline(plan, "%s; `make setup` installs VOLK and FFTW", absence);
    describe_on_host(plan, BASELINE);
}

static bool run_reference(struct runner *runner, void *opaque, struct error *error)
{
    const struct state *state = opaque;
    return dsp_series_solve(&state->series, runner->inputs, runner->outputs, plan_value(runner->plan, "size"),
                            error);
}

static void describe_reference(struct plan *plan)
{
    struct state *state = plan_state(plan, sizeof *state, release);
    if (state)
        dsp_series_create(&state->series, plan->workload, &plan->shape, &plan->failure);
    plan_call(plan, run_reference);
}

/* clang-format off */
static const struct parameter
    block_size = {"block_size", "threads in a block, or 0 to suit the kernel", 0,
                  CHOICES(0, 32, 64, 128, 256, 512, 1024), CHOICES(128, 256, 512)},
    items = {"items", "samples a thread, or 0 to suit the kernel", 0, CHOICES(0, 1, 2, 4, 8, 16), {0}},
    sums = {"items", "outputs a thread, or 0 to suit the device", 0, CHOICES(0, 1, 3, 5, 7, 11, 15, 19), {0}},
    fft_size = {"fft_size", "the least size of its FFTs, or 0 to suit the taps", 0,
                CHOICES(0, 256, 512, 1024, 2048, 4096, 8192, 16384, 65536), {0}},
    resident_threads = {"resident_threads", "threads that a multiprocessor's registers must hold, or 0 to suit the kernel", 0,
                        CHOICES(0, 512, 768, 1024), {0}},
    piece = {"piece", "samples copied at a time", CHAIN_PIECE_DEFAULT,
             CHOICES(1 << 10, 1 << 16, 1 << 17, 1 << 18, 1 << 19, 1 << 20, 1 << 21, 1 << 22), {0}};

#define TUNED_plain(id) &block_size, &items
#define TUNED_framed(id) &block_size, &resident_threads
#define TUNED_looped(id) &block_size
#define TUNED_tapped(id) TUNED_##id
#define TUNED_fir_filter &block_size, &sums
#define TUNED_fft_filter &block_size, &fft_size, &resident_threads

#define ON_DEVICES(id) .workload = &dsp_workloads[DSP_##id], .file = __FILE__, .backends = BACKEND_CUDA | BACKEND_OPENCL
#define ON_HOST(id) .workload = &dsp_workloads[DSP_##id], .file = __FILE__, .backends = BACKEND_CPU

#define PLAIN(id, kind, ...) \
    {ON_DEVICES(id), .name = "v0.1", .idea = "Copy in, compute, copy out", \
     .parameters = PARAMETERS(TUNED_##kind(id)), .describe = describe_plain},
const struct variant dsp_plain_variants[22] = {DSP_WORKLOADS(PLAIN)};

#define OVERLAP(id, kind, ...) \
    {ON_DEVICES(id), .name = "v0.2", .parent = "v0.1", .idea = "A stream in pieces, so that copies and kernels overlap", \
     .parameters = PARAMETERS(TUNED_##kind(id), &piece), .describe = describe_overlap},
const struct variant dsp_overlap_variants[22] = {DSP_WORKLOADS(OVERLAP)};

#define THREADS(id, ...) {ON_HOST(id), .name = "cpu", .idea = "Threads and SIMD on the host", .describe = describe_threads},
const struct variant dsp_cpu_variants[22] = {DSP_WORKLOADS(THREADS)};

#define VOLK(id, ...) \
    {ON_HOST(id), .name = "volk", .idea = "One host thread with VOLK and FFTW, as in GNU Radio", .is_baseline = true, \
     .describe = describe_volk},
const struct variant dsp_volk_variants[22] = {DSP_WORKLOADS(VOLK)};

#define REFERENCE(id, ...) \
    {ON_HOST(id), .name = "reference", .idea = "Plain C in double, on the host's threads", .is_baseline = true, \
     .is_slow = true, .describe = describe_reference},
const struct variant dsp_reference_variants[22] = {DSP_WORKLOADS(REFERENCE)};

#define CUFFT(id) \
    {.workload = &dsp_workloads[DSP_##id], .file = __FILE__, .backends = BACKEND_CUDA, .name = "cufft", \
     .idea = "cuFFT, after a pass for any window and shift", .is_baseline = true, .describe = describe_cufft}
const struct variant dsp_cufft_variants[2] = {CUFFT(fft_forward), CUFFT(fft_reverse)};

const struct variant dsp_unfused_variant = {
    ON_DEVICES(fused_chain), .name = "unfused", .idea = "A kernel for each of the four blocks", .is_baseline = true,
    .parameters = PARAMETERS(&block_size, &items), .describe = describe_unfused};
/* clang-format on */

_Static_assert(COUNT_OF(dsp_plain_variants) == DSP_WORKLOAD_COUNT,
               "the build reads each table's length as digits");
