/* The whole instrument through libxengine's public calls: one push of everything, and the end of the stream.
 *
 * The handle has no log, so it runs what "variants/fengine/defaults.json" picks: "variants/fengine/v0.1.c",
 * "variants/fengine/v0.4.c", "variants/fengine/v0.5.c", "variants/fengine/cufft.c" or
 * "variants/fengine/cpu.c"; and then the X-engines of "variants/library/calls.c". The calls are in
 * "harness/library/channeliser_calls.c". */
#include "harness/workloads/instrument.h"

#include <inttypes.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/library/engine.h"
#include "harness/plan/runner.h"
#include "harness/workloads/xengine.h"

static const struct parameter pinned = {"pinned", "1 for voltages in pinned memory, 0 for pageable", 1,
                                        CHOICES(0, 1), CHOICES(0, 1)};

struct caller {
    xengine_channeliser *channeliser;
    int64_t spectra, result_bytes;
    char *output;
};

static void receive(void *context, const xengine_integration *integration)
{
    const struct caller *caller = context;
    memcpy(caller->output + integration->first_spectrum / caller->spectra * caller->result_bytes,
           integration->sums, (size_t)caller->result_bytes);
}

/* The handle is made by the first run, which is not timed. */
static bool have_handle(struct caller *caller, struct runner *runner, struct error *error)
{
    const struct plan *plan = runner->plan;
    char taps[32], bits[32], integration[48];
    if (caller->channeliser)
        return true;
    caller->spectra = plan_value(plan, "spectra");
    caller->result_bytes = plan->footprint.output_bytes[0] / xengine_integrations(&plan->shape);
    text_format(taps, sizeof taps, "taps=%" PRId64, plan_value(plan, "taps"));
    text_format(bits, sizeof bits, "bits=%" PRId64, plan_value(plan, "bits"));
    text_format(integration, sizeof integration, "integration=%" PRId64, caller->spectra);
    return engine_check(xengine_channeliser_create(
                            &caller->channeliser, plan_value(plan, "antennas"), plan_value(plan, "channels"),
                            plan->device.id,
                            (const char *const[]){"db=/nonexistent/log.db", taps, bits, integration, NULL},
                            NULL, runner->inputs[INSTRUMENT_GAINS], receive, caller),
                        error) ||
           runner_note_refusal(runner, error);
}

static bool push_and_finish(struct runner *runner, void *state, struct error *error)
{
    struct caller *caller = state;
    int64_t samples =
        runner->plan->footprint.input_bytes[INSTRUMENT_VOLTAGES] / plan_value(runner->plan, "antennas");
    caller->output = runner->outputs[0];
    return have_handle(caller, runner, error) &&
           engine_check(xengine_channeliser_push(caller->channeliser, runner->inputs[INSTRUMENT_VOLTAGES],
                                                 samples, samples),
                        error) &&
           engine_check(xengine_channeliser_finish(caller->channeliser), error);
}

static void release(void *state)
{
    xengine_channeliser_destroy(((struct caller *)state)->channeliser);
}

static void describe(struct plan *plan)
{
    plan_state(plan, sizeof(struct caller), release);
    plan->is_pinned = plan_value(plan, "pinned");
    plan->is_streamed = plan->device.backend != BACKEND_CPU;
    plan_call(plan, push_and_finish);
}

const struct variant instrument_library = {
    .workload = &instrument_workload,
    .name = "library",
    .idea = "libxengine: the F-engine feeds the X-engine on the device, while the next block is copied",
    .file = __FILE__,
    .backends = BACKEND_CUDA | BACKEND_OPENCL | BACKEND_CPU,
    .parameters = PARAMETERS(&pinned),
    .describe = describe,
};
