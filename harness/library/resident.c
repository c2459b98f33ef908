#include "harness/library/resident.h"

struct job *resident_create(const struct point *point, const struct device_info *device, struct error *error)
{
    struct job *job = job_create(point, device, error);
    if (job) {
        device_free_host(job->device, &job->inputs[0]);
        job->runner->inputs[0] = NULL;
    }
    return job;
}

static const struct buffer *input_of(const struct job *job)
{
    int id = 0;
    while (job->runner->plan->buffers[id].input_port != 0)
        id++;
    return &job->runner->buffers[id];
}

bool resident_put(struct job *job, int64_t offset, const void *from, int64_t size_bytes, struct error *error)
{
    struct buffer samples;
    if (!device_borrow(job->device, from, size_bytes, &samples))
        return FAIL(error, ERROR_INPUT,
                    "the samples are not all in CUDA device memory; check the pointer and count");
    device_copy(job->device, 0, input_of(job), offset, &samples, 0, size_bytes);
    return device_finish(job->device, error);
}

bool resident_run(struct job *job, int64_t used_bytes, struct error *error)
{
    struct runner *runner = job->runner;
    struct run_times times;
    device_fill(job->device, 0, input_of(job), used_bytes, input_of(job)->size_bytes - used_bytes, 0);
    if (!runner_run(runner, (struct run_mode){.is_resident = true}, &times, error))
        return false;
    for (const struct step *step = runner->plan->steps; step < runner->plan->steps + runner->plan->step_count;
         step++)
        if (step->kind == STEP_DOWNLOAD)
            device_download(job->device, 0, job->outputs[step->port].data + step->host_offset,
                            &runner->buffers[step->buffer], 0, step->size_bytes);
    return device_finish(job->device, error);
}
