#include "harness/apps/primitives/raw_integers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/base/text.h"
#include "harness/plan/job.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the files are read as they lie");

bool raw_integers_open(struct raw_integers *source, const char *path, int64_t limit_bytes,
                       struct error *error)
{
    *source = (struct raw_integers){.path = path, .file = file_open(path, error)};
    if (!source->file)
        return false;
    struct stat status;
    size_t size_bytes;
    if (fstat(fileno(source->file), &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0)
        size_bytes = (size_t)max_i64(status.st_size - ftello(source->file), 0);
    else if (!(source->held = file_read_rest(source->file, path, (size_t)limit_bytes, &size_bytes, error)))
        return false;
    if (size_bytes > (size_t)limit_bytes)
        return FAIL(error, ERROR_INPUT, "%s is too large: host memory has room to work on %s; split it", path,
                    text_bytes((double)limit_bytes).text);
    source->length = (int64_t)(size_bytes / sizeof(int32_t));
    if (size_bytes % sizeof(int32_t) != 0)
        return FAIL(error, ERROR_INPUT,
                    "%s has %s bytes, which is not a multiple of 4; give raw little-endian int32", path,
                    text_count((int64_t)size_bytes).text);
    return true;
}

static bool read_values(struct raw_integers *source, void *values, struct error *error)
{
    size_t length = (size_t)source->length;
    if (!source->held)
        return fread(values, sizeof(int32_t), length, source->file) == length ||
               FAIL(error, ERROR_SYSTEM, "cannot read %s: %s", source->path,
                    ferror(source->file) ? strerror(errno)
                                         : "it became shorter; run again when it is complete");
    memcpy(values, source->held, length * sizeof(int32_t));
    free(source->held);
    source->held = NULL;
    return true;
}

/* Without a GPU, the device's buffers come out of the same memory as the input and the output. */
static bool check_host_memory(const struct choice *choice, const char *path, struct error *error)
{
    struct plan *plan = plan_for_point(&choice->point, &choice->device, error);
    if (!plan)
        return false;
    int64_t needed_bytes = footprint_input_bytes(&plan->footprint) + footprint_output_bytes(&plan->footprint);
    for (int i = 0; !choice->device.is_gpu && i < plan->buffer_count; i++)
        needed_bytes += plan->buffers[i].size_bytes;
    plan_destroy(plan);
    return needed_bytes <= host_memory_bytes() ||
           FAIL(error, ERROR_INPUT, "%s is too large: it needs %s of host memory and there is %s; split it",
                path, text_bytes((double)needed_bytes).text, text_bytes((double)host_memory_bytes()).text);
}

bool raw_integers_apply(struct raw_integers *source, const struct choice *choice, FILE *file, int64_t *count,
                        struct error *error)
{
    struct job *job = check_host_memory(choice, source->path, error)
                          ? job_create(&choice->point, &choice->device, error)
                          : NULL;
    bool ok = job && read_values(source, job->inputs[0].data, error) && job_run(job, error);
    if (ok) {
        const int64_t *kept = job->runner->outputs[1];
        *count = kept ? *kept : source->length;
        fwrite(job->outputs[0].data, sizeof(int32_t), (size_t)*count, file);
    }
    job_destroy(job);
    return ok;
}

void raw_integers_close(struct raw_integers *source)
{
    file_close(source->file);
    free(source->held);
    *source = (struct raw_integers){0};
}
