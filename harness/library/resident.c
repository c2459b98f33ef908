#include "harness/library/resident.h"

#include <pthread.h>

#include "harness/base/library.h"

/* Declared here and not through cuda.h, so that this file builds without the toolkit. */
static struct {
    int (*copy)(uint64_t to, uint64_t from, size_t size_bytes, void *stream);
    int (*find_range)(uint64_t *start, size_t *size_bytes, uint64_t address);
    struct error failure;
} driver;

static void load(void)
{
    static const char *const names[] = {"libcuda.so.1", NULL};
    const struct library_symbol symbols[] = {{"cuMemcpyDtoDAsync_v2", &driver.copy},
                                             {"cuMemGetAddressRange_v2", &driver.find_range}};
    library_load(names, symbols, COUNT_OF(symbols), &driver.failure);
}

struct job *resident_create(const struct point *point, const struct device_info *device, struct error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (driver.failure.kind != ERROR_NONE) {
        *error = driver.failure;
        return NULL;
    }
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
    void *stream = device_native_stream(job->device, 0);
    uint64_t address = (uintptr_t)from;
    if (driver.find_range(NULL, NULL, address) != 0 ||
        driver.find_range(NULL, NULL, address + (uint64_t)size_bytes - 1) != 0 ||
        driver.copy(input_of(job)->address + (uint64_t)offset, address, (size_t)size_bytes, stream) != 0)
        return FAIL(error, ERROR_INPUT,
                    "the samples are not all in CUDA device memory; check the pointer and count");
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
