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

static double limit_ms(const struct measurement *measurement)
{
    return measurement->request->sample_seconds * 1e3;
}

static bool is_beaten(const struct measurement *measurement)
{
    return json_member(measurement->record, "stopped_early") != NULL;
}

bool timing_warm_up(struct measurement *measurement, struct run_mode mode, struct error *error)
{
    double start_ms = clock_now_ms();
    const struct method *method = &measurement->request->method;
    double deadline_ms = start_ms + fmin(WARM_UP_MS, limit_ms(measurement));
    bool ok = true;
    for (int run = 0;
         ok && (method->has_warm_up ? run < method->warm_up : run == 0 || clock_now_ms() < deadline_ms);
         run++) {
        measurement->listener("sample");
        ok = runner_run(measurement->verifier.runner, mode, NULL, error);
    }
    measurement->spent_ms += clock_now_ms() - start_ms;
    return ok;
}

bool timing_sample(struct measurement *measurement, struct run_mode mode, struct error *error)
{
    const struct request *request = measurement->request;
    const struct keys *keys = mode.is_resident ? &RESIDENT : &PIPELINE;
    double start_ms = clock_now_ms(),
           rival_ms = request->races_resident == mode.is_resident ? request->rival_ms : 0;
    struct samples samples;
    struct sampling sampling = {request->method.samples, is_beaten(measurement) ? 0 : limit_ms(measurement),
                                rival_ms, measurement->listener};
    if (!samples_take(&samples, measurement->verifier.runner, mode, sampling, error))
        return false;
    if (measurement->sensors && !json_member(measurement->record, "sensors"))
        json_set(measurement->record, "sensors", sensors_read(measurement->sensors));
    struct summary summary = samples_summarise(&samples);
    json_add_figure(measurement->record, keys->median, summary.median_ms);
    json_add_figure(measurement->record, keys->low, summary.low_ms);
    json_add_figure(measurement->record, keys->high, summary.high_ms);
    json_set(measurement->record, keys->samples, samples_to_json(&samples));
    if (samples.is_cut_short)
        json_set(measurement->record, "stopped_early", cJSON_CreateTrue());
    measurement->spent_ms += clock_now_ms() - start_ms;
    return true;
}

/* Stages have runs of their own, because the events between them would lengthen the whole. */
bool timing_sample_stages(struct measurement *measurement, struct run_mode mode, struct error *error)
{
    if (!timing_sample(measurement, mode, error))
        return false;
    if (measurement->verifier.runner->plan->is_streamed)
        return true;
    double start_ms = clock_now_ms();
    struct sampling sampling = {.limit_ms = is_beaten(measurement) ? 0 : limit_ms(measurement) / 4,
                                .listener = measurement->listener};
    cJSON *stages = samples_take_stages(measurement->verifier.runner, mode, sampling, error);
    if (stages)
        json_set(measurement->record, (mode.is_resident ? RESIDENT : PIPELINE).stages, stages);
    measurement->spent_ms += clock_now_ms() - start_ms;
    return stages != NULL;
}

bool timing_finish(struct measurement *measurement, struct run_mode mode, struct error *error)
{
    double start_ms = clock_now_ms();
    if (measurement->request->measures_energy) {
        measurement->listener("energy");
        if (!energy_measure(measurement->sensors, measurement->verifier.runner, mode, measurement->record,
                            error))
            return false;
    }
    json_add_figure(cJSON_AddObjectToObject(measurement->record, "costs_ms"), "sampling",
                    measurement->spent_ms + (clock_now_ms() - start_ms));
    return true;
}

double timing_cached_bytes(const struct measurement *measurement)
{
    const struct request *request = measurement->request;
    return request->method.cache == CACHE_WARM ? (double)request->device.cache_bytes : 0;
}
