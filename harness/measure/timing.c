#include "harness/measure/timing.h"

#include <math.h>

#include "harness/base/clock.h"
#include "harness/measure/samples.h"

static const double WARM_UP_MS = 5;

/* The record's keys for one kind of timing. */
struct keys {
    const char *median, *low, *high, *samples, *stages;
};
static const struct keys PIPELINE = {"median_ms", "low_ms", "high_ms", "samples_ms", "stages_ms"};
static const struct keys RESIDENT = {"resident_ms", "resident_low_ms", "resident_high_ms",
                                     "resident_samples_ms", "resident_stages_ms"};

struct timing {
    struct runner *runner;
    double limit_ms, spent_ms;
    phase_listener *listener;
    cJSON *record;
};

static bool warm_up(struct timing *timing, struct error *error)
{
    double start_ms = clock_now_ms();
    bool ok;
    do
        ok = runner_run(timing->runner, (struct run_mode){0}, NULL, error);
    while (ok && clock_now_ms() < start_ms + fmin(WARM_UP_MS, timing->limit_ms));
    timing->spent_ms += clock_now_ms() - start_ms;
    return ok;
}

/* Stages have runs of their own, because the events between them would lengthen the whole. */
static bool sample(struct timing *timing, struct run_mode mode, const struct keys *keys, struct error *error)
{
    double start_ms = clock_now_ms();
    struct samples samples;
    timing->listener("sample");
    if (!samples_take(&samples, timing->runner, mode, timing->limit_ms, error))
        return false;
    struct summary summary = samples_summarise(&samples);
    json_add_figure(timing->record, keys->median, summary.median_ms);
    json_add_figure(timing->record, keys->low, summary.low_ms);
    json_add_figure(timing->record, keys->high, summary.high_ms);
    json_set(timing->record, keys->samples, samples_to_json(&samples));
    if (!timing->runner->plan->is_streamed) {
        timing->listener("sample");
        cJSON *stages = samples_take_stages(timing->runner, mode, timing->limit_ms / 4, error);
        if (!stages)
            return false;
        json_set(timing->record, keys->stages, stages);
    }
    timing->spent_ms += clock_now_ms() - start_ms;
    return true;
}

static bool check_again(struct verifier *verifier, const char *when, struct error *error)
{
    if (verify_answer(verifier, error))
        return true;
    error_prefix(error, "%s", when);
    return false;
}

bool timing_measure(struct verifier *verifier, struct runner *evictor, double limit_ms,
                    phase_listener *listener, cJSON *record, struct error *error)
{
    const struct plan *plan = verifier->runner->plan;
    struct timing timing = {
        .runner = verifier->runner, .limit_ms = limit_ms, .listener = listener, .record = record};
    /* On the host the pipeline is resident already, so it is the one that starts with a cold cache. */
    bool is_host = plan->device.backend == BACKEND_CPU;
    if (!warm_up(&timing, error) ||
        !sample(&timing, (struct run_mode){.evictor = is_host ? evictor : NULL}, &PIPELINE, error) ||
        !check_again(verifier, "when repeated", error))
        return false;
    if (!is_host && !plan->is_streamed &&
        (!verify_prepare_resident(verifier, error) ||
         !sample(&timing, (struct run_mode){.is_resident = true, .evictor = evictor}, &RESIDENT, error) ||
         !verify_fetch_resident(verifier, error) || !check_again(verifier, "when resident", error)))
        return false;

    const struct footprint *footprint = &plan->footprint;
    json_add_figure(record, "rate", footprint->items / json_number(record, "median_ms") * 1e3);
    cJSON_AddNumberToObject(record, "items", footprint->items);
    cJSON_AddNumberToObject(record, "input_bytes", (double)footprint_input_bytes(footprint));
    cJSON_AddNumberToObject(record, "output_bytes", (double)footprint_output_bytes(footprint));
    json_add_figure(cJSON_AddObjectToObject(record, "costs_ms"), "sampling", timing.spent_ms);
    return verify_memory(verifier, error);
}
