#include "harness/measure/timing.h"

#include <math.h>

#include "harness/base/clock.h"
#include "harness/measure/energy.h"
#include "harness/measure/samples.h"

static const double WARM_UP_MS = 5;

/* The record's keys for one kind of timing. */
struct keys {
    const char *median, *low, *high, *samples, *stages;
};
static const struct keys PIPELINE = {"median_ms", "low_ms", "high_ms", "samples_ms", "stages_ms"};
static const struct keys RESIDENT = {"resident_ms", "resident_low_ms", "resident_high_ms",
                                     "resident_samples_ms", "resident_stages_ms"};

static double limit_ms(const struct timing *timing)
{
    return timing->request->sample_seconds * 1e3;
}

static bool is_beaten(const struct timing *timing)
{
    return json_member(timing->record, "stopped_early") != NULL;
}

bool timing_warm_up(struct timing *timing, struct run_mode mode, struct error *error)
{
    double start_ms = clock_now_ms();
    bool ok;
    do
        ok = runner_run(timing->runner, mode, NULL, error);
    while (ok && clock_now_ms() < start_ms + fmin(WARM_UP_MS, limit_ms(timing)));
    timing->spent_ms += clock_now_ms() - start_ms;
    return ok;
}

bool timing_sample(struct timing *timing, struct run_mode mode, struct error *error)
{
    const struct request *request = timing->request;
    const struct keys *keys = mode.is_resident ? &RESIDENT : &PIPELINE;
    double start_ms = clock_now_ms(),
           rival_ms = request->races_resident == mode.is_resident ? request->rival_ms : 0;
    struct samples samples;
    timing->listener("sample");
    if (!samples_race(&samples, timing->runner, mode, is_beaten(timing) ? 0 : limit_ms(timing), rival_ms,
                      error))
        return false;
    if (timing->sensors && !json_member(timing->record, "sensors"))
        json_set(timing->record, "sensors", sensors_read(timing->sensors));
    struct summary summary = samples_summarise(&samples);
    json_add_figure(timing->record, keys->median, summary.median_ms);
    json_add_figure(timing->record, keys->low, summary.low_ms);
    json_add_figure(timing->record, keys->high, summary.high_ms);
    json_set(timing->record, keys->samples, samples_to_json(&samples));
    if (samples.is_cut_short)
        json_set(timing->record, "stopped_early", cJSON_CreateTrue());
    timing->spent_ms += clock_now_ms() - start_ms;
    return true;
}

/* Stages have runs of their own, because the events between them would lengthen the whole. */
static bool sample_with_stages(struct timing *timing, struct run_mode mode, struct error *error)
{
    if (!timing_sample(timing, mode, error))
        return false;
    if (timing->runner->plan->is_streamed)
        return true;
    double start_ms = clock_now_ms();
    timing->listener("sample");
    cJSON *stages =
        samples_take_stages(timing->runner, mode, is_beaten(timing) ? 0 : limit_ms(timing) / 4, error);
    if (stages)
        json_set(timing->record, (mode.is_resident ? RESIDENT : PIPELINE).stages, stages);
    timing->spent_ms += clock_now_ms() - start_ms;
    return stages != NULL;
}

bool timing_finish(struct timing *timing, struct run_mode mode, struct error *error)
{
    double start_ms = clock_now_ms();
    if (timing->request->measures_energy) {
        timing->listener("energy");
        if (!energy_measure(timing->sensors, timing->runner, mode, timing->record, error))
            return false;
    }
    json_add_figure(cJSON_AddObjectToObject(timing->record, "costs_ms"), "sampling",
                    timing->spent_ms + (clock_now_ms() - start_ms));
    return true;
}

static bool check_again(struct verifier *verifier, const char *when, struct error *error)
{
    if (verify_answer(verifier, error))
        return true;
    error_prefix(error, "%s", when);
    return false;
}

bool timing_measure(struct timing *timing, struct verifier *verifier, struct error *error)
{
    const struct plan *plan = timing->runner->plan;
    struct runner *evictor = timing->evictor;
    cJSON *record = timing->record;
    /* On the host the pipeline is resident already, so it is the one that starts with a cold cache. */
    bool is_host = plan->device.backend == BACKEND_CPU;
    if (!timing_warm_up(timing, (struct run_mode){0}, error) ||
        !sample_with_stages(timing, (struct run_mode){.evictor = is_host && !plan->is_warm ? evictor : NULL},
                            error) ||
        !check_again(verifier, "when repeated", error))
        return false;
    if (!is_host && !plan->is_streamed &&
        (!verify_prepare_resident(verifier, error) ||
         !sample_with_stages(timing, (struct run_mode){.is_resident = true, .evictor = evictor}, error) ||
         !verify_fetch_resident(verifier, error) || !check_again(verifier, "when resident", error)))
        return false;

    const struct footprint *footprint = &plan->footprint;
    json_add_figure(record, "rate", footprint->items / json_number(record, "median_ms") * 1e3);
    cJSON_AddNumberToObject(record, "items", footprint->items);
    cJSON_AddNumberToObject(record, "input_bytes", (double)footprint_input_bytes(footprint));
    cJSON_AddNumberToObject(record, "output_bytes", (double)footprint_output_bytes(footprint));
    return timing_finish(timing, (struct run_mode){0}, error) && verify_memory(verifier, error);
}
