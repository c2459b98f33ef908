/* Timing samples, their median, and when there are enough. */
#pragma once

#include "harness/measure/method.h"
#include "harness/plan/runner.h"

/* Told as each phase begins. The variant's code runs in every phase but "reference". */
typedef void phase_listener(const char *phase);

struct samples {
    int count;
    bool is_cut_short;      /* because the point is clearly slow */
    double ms[SAMPLES_MAX]; /* in the order taken */
};

/* The median and a distribution-free 95% interval for it. With under 6 samples the interval is their range,
 * which covers less. */
struct summary {
    double median_ms, low_ms, high_ms;
};
struct summary samples_summarise(const struct samples *samples);

/* True once the interval is within 0.5% of the median, or within the timers' resolution. */
bool samples_are_tight(const struct samples *samples);

cJSON *samples_to_json(const struct samples *samples);

struct sampling {
    int count;                 /* exactly so many; or else, with 0, as follows */
    double limit_ms, rival_ms; /* at least 3, until they are tight or hopeless, or the time has passed */
    phase_listener *listener;  /* told of each run; may be NULL */
};
bool samples_take(struct samples *samples, struct runner *runner, struct run_mode mode,
                  struct sampling sampling, struct error *error);

/* The median time of each stage over a few runs, as an object keyed by stage. */
cJSON *samples_take_stages(struct runner *runner, struct run_mode mode, struct sampling sampling,
                           struct error *error);
