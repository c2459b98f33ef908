#include "harness/measure/samples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/clock.h"

enum { FEWEST = 3, FEWEST_TIGHT = 15, USUAL_MAX = 200, STAGE_RUNS = 21 };
static const double TIGHT_FRACTION = 0.005, TIMER_RESOLUTION_MS = 0.0001;

/* The largest k for which the k-th smallest of n samples is above the true median at most 2.5% of the time.
 */
static int interval_rank(int n)
{
    double term = ldexp(1, -n), tail = term;
    int k = 0;
    while (tail <= 0.025) {
        k++;
        term *= (double)(n - k + 1) / k;
        tail += term;
    }
    return k > 0 ? k : 1;
}

struct summary samples_summarise(const struct samples *samples)
{
    int n = samples->count;
    if (n == 0)
        return (struct summary){NAN, NAN, NAN};
    double sorted[SAMPLES_MAX];
    memcpy(sorted, samples->ms, (size_t)n * sizeof sorted[0]);
    qsort(sorted, (size_t)n, sizeof sorted[0], compare_doubles);
    int rank = interval_rank(n);
    return (struct summary){(sorted[(n - 1) / 2] + sorted[n / 2]) / 2, sorted[rank - 1], sorted[n - rank]};
}

bool samples_are_tight(const struct samples *samples)
{
    if (samples->count < FEWEST_TIGHT)
        return false;
    struct summary summary = samples_summarise(samples);
    double half_width_ms = (summary.high_ms - summary.low_ms) / 2;
    return half_width_ms <= fmax(TIGHT_FRACTION * summary.median_ms, TIMER_RESOLUTION_MS);
}

cJSON *samples_to_json(const struct samples *samples)
{
    cJSON *array = cJSON_CreateArray();
    for (int i = 0; i < samples->count; i++)
        cJSON_AddItemToArray(array, json_figure(samples->ms[i]));
    return array;
}

/* True once even the fastest sample is far behind a rival's time. A rival of 0 is none. */
static bool are_hopeless(const struct samples *samples, double rival_ms)
{
    static const struct {
        int count;
        double factor;
    } rules[] = {{FEWEST, 1.5}, {7, 1.1}};
    double fastest_ms = INFINITY;
    for (int i = 0; i < samples->count; i++)
        fastest_ms = fmin(fastest_ms, samples->ms[i]);
    for (size_t i = 0; rival_ms > 0 && i < COUNT_OF(rules); i++)
        if (samples->count >= rules[i].count && fastest_ms > rules[i].factor * rival_ms)
            return true;
    return false;
}

static bool run_once(struct runner *runner, struct run_mode mode, struct sampling sampling,
                     struct run_times *times, struct error *error)
{
    if (sampling.listener)
        sampling.listener("sample");
    return runner_run(runner, mode, times, error);
}

static bool needs_more(struct samples *samples, struct sampling sampling, double deadline_ms)
{
    if (sampling.count || samples->count < FEWEST)
        return samples->count < (sampling.count ? sampling.count : FEWEST);
    if (samples->count == USUAL_MAX || clock_now_ms() >= deadline_ms || samples_are_tight(samples))
        return false;
    samples->is_cut_short = are_hopeless(samples, sampling.rival_ms);
    return !samples->is_cut_short;
}

bool samples_take(struct samples *samples, struct runner *runner, struct run_mode mode,
                  struct sampling sampling, struct error *error)
{
    double deadline_ms = clock_now_ms() + sampling.limit_ms;
    samples->count = 0;
    samples->is_cut_short = false;
    while (needs_more(samples, sampling, deadline_ms)) {
        struct run_times times;
        if (!run_once(runner, mode, sampling, &times, error))
            return false;
        if (!(times.total_ms >= 0))
            return FAIL(error, ERROR_SYSTEM, "the device's timer gave %g ms", times.total_ms);
        samples->ms[samples->count++] = times.total_ms;
    }
    return samples_summarise(samples).median_ms > 0 ||
           FAIL(error, ERROR_SYSTEM, "the device's timer gave 0 ms");
}

cJSON *samples_take_stages(struct runner *runner, struct run_mode mode, struct sampling sampling,
                           struct error *error)
{
    const struct plan *plan = runner->plan;
    struct samples stages[PLAN_STAGES_MAX] = {0};
    double deadline_ms = clock_now_ms() + sampling.limit_ms;
    mode.by_stage = true;
    for (int run = 0; run == 0 || (run < STAGE_RUNS && clock_now_ms() < deadline_ms); run++) {
        struct run_times times;
        if (!run_once(runner, mode, sampling, &times, error))
            return NULL;
        for (int i = 0; i < plan->stage_count; i++)
            if (!isnan(times.stage_ms[i]))
                stages[i].ms[stages[i].count++] = times.stage_ms[i];
    }
    cJSON *medians = cJSON_CreateObject();
    if (!medians)
        FAIL_MEMORY(error);
    for (int i = 0; i < plan->stage_count; i++)
        json_add_figure(medians, plan->stages[i], samples_summarise(&stages[i]).median_ms);
    return medians;
}
