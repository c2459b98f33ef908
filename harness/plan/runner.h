/* A runner is a plan made real on a device: compiled, allocated, and ready to run many times. */
#pragma once

#include "harness/plan/plan.h"

struct runner {
    struct device *device;
    struct plan *plan;
    struct kernel *kernels[PLAN_KERNELS_MAX];
    struct buffer buffers[PLAN_BUFFERS_MAX];

    /* Host memory, lent by the caller before a run. */
    void *inputs[PORTS_MAX], *outputs[PORTS_MAX];
};

/* Compiles a sound plan. The runner takes the plan, also when it fails. */
struct runner *runner_create(struct device *device, struct plan *plan, struct error *error);

/* Allocates the buffers. It destroys `donor`, which may be NULL, after taking those of its buffers that fit.
 */
bool runner_allocate(struct runner *runner, struct runner *donor, struct error *error);
void runner_destroy(struct runner *runner);

/* How to run. All zero is the whole pipeline, from host memory to host memory. */
struct run_mode {
    bool is_resident;        /* leave out the copies: the inputs are on the device from an earlier run */
    bool by_stage;           /* time each stage apart */
    struct runner *evictor;  /* runs, untimed, before each timed region, to empty the cache */
    struct runner *restorer; /* runs, untimed, before all else, to undo the previous run */
    int extra_runs;          /* an untimed run is queued this many times more before the wait */
};

struct run_times {
    double total_ms;
    double stage_ms[PLAN_STAGES_MAX]; /* NAN for a stage that was not timed */
};

/* Runs and waits. With `times` NULL it runs the whole pipeline and sets no timer. */
bool runner_run(struct runner *runner, struct run_mode mode, struct run_times *times, struct error *error);

/* For a call that learns only as it runs whether it can. If the error is a refusal, the plan counts as
 * declined. It returns false. */
bool runner_note_refusal(struct runner *runner, const struct error *error);

/* Queues the steps and does not wait. Of the mode it heeds only is_resident. */
bool runner_queue(struct runner *runner, struct run_mode mode, struct error *error);
