/* A job runs one point on the caller's own data, in this process. */
#pragma once

#include "harness/plan/runner.h"

struct job {
    struct device *device;
    struct runner *runner;
    struct host_memory inputs[PORTS_MAX],
        outputs[PORTS_MAX]; /* the caller fills the one and reads the other */
};

struct job *job_create(const struct point *point, const struct device_info *device, struct error *error);
void job_destroy(struct job *job);
bool job_run(struct job *job, struct error *error);
