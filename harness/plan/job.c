#include "harness/plan/job.h"

#include <stdlib.h>

static bool allocate_ports(struct job *job, struct host_memory *memory, void **pointers, const int64_t *sizes,
                           int count, struct error *error)
{
    for (int i = 0; i < count; i++) {
        if (!device_allocate_host(job->device, sizes[i], job->runner->plan->is_pinned, &memory[i], error))
            return false;
        pointers[i] = memory[i].data;
    }
    return true;
}

static bool set_up(struct job *job, const struct point *point, const struct device_info *device,
                   struct error *error)
{
    job->device = device_create(device, error);
    struct plan *plan = job->device ? plan_for_point(point, device, error) : NULL;
    job->runner = plan ? runner_create(job->device, plan, error) : NULL;
    if (!job->runner)
        return false;
    const struct footprint *sizes = &plan->footprint;
    return runner_allocate(job->runner, NULL, error) &&
           allocate_ports(job, job->inputs, job->runner->inputs, sizes->input_bytes, sizes->input_count,
                          error) &&
           allocate_ports(job, job->outputs, job->runner->outputs, sizes->output_bytes, sizes->output_count,
                          error);
}

struct job *job_create(const struct point *point, const struct device_info *device, struct error *error)
{
    struct job *job = allocate(1, sizeof *job, error);
    if (job && set_up(job, point, device, error))
        return job;
    job_destroy(job);
    return NULL;
}

void job_destroy(struct job *job)
{
    if (!job)
        return;
    runner_destroy(job->runner);
    for (int i = 0; i < PORTS_MAX; i++) {
        device_free_host(job->device, &job->inputs[i]);
        device_free_host(job->device, &job->outputs[i]);
    }
    device_destroy(job->device);
    free(job);
}

bool job_run(struct job *job, struct error *error)
{
    return runner_run(job->runner, (struct run_mode){0}, NULL, error);
}
