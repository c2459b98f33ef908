#include "harness/apps/holo/summer.h"

#include <string.h>

#include "harness/base/ranks.h"
#include "harness/workloads/holo.h"

static int64_t first_target_of(int rank, const struct holo_input *input)
{
    return input->target_count * rank / ranks_self().count;
}

static struct holo_input own_part(const struct holo_input *input)
{
    int64_t first = first_target_of(ranks_self().rank, input),
            end = first_target_of(ranks_self().rank + 1, input);
    return (struct holo_input){input->sources, input->targets + first, input->source_count, end - first};
}

/* A slice has about so many pairs, but enough targets to fill the device. */
static int64_t slice_targets(const struct holo_input *input, const struct device_info *device)
{
    int64_t pairs = device->is_gpu ? 1ll << 37 : 1ll << 29,
            least = (int64_t)device->compute_units * (device->is_gpu ? 2048 : 512);
    int64_t slices = divide_up(input->target_count, max_i64(max_i64(least, 1), pairs / input->source_count));
    return divide_up(input->target_count, slices);
}

bool summer_prepare(struct summer *summer, const struct holo_input *input, struct error *error)
{
    struct holo_input own = own_part(input);
    if (own.target_count == 0)
        return true;
    int64_t slice = slice_targets(&own, &summer->choice.device);
    struct values *shape = &summer->choice.point.shape;
    if (summer->job && values_get(shape, "sources") == own.source_count &&
        values_get(shape, "targets") == slice)
        return true;
    summer_release(summer);
    values_set(shape, "sources", own.source_count);
    values_set(shape, "targets", slice);
    summer->job = job_create(&summer->choice.point, &summer->choice.device, error);
    return summer->job != NULL;
}

static bool sum_own(struct summer *summer, const struct holo_input *input, struct watcher watcher,
                    struct phasor *field, struct error *error)
{
    int64_t slice = values_get(&summer->choice.point.shape, "targets");
    struct job *job = summer->job;
    memcpy(job->inputs[HOLO_SOURCES].data, input->sources,
           (size_t)input->source_count * sizeof *input->sources);
    for (int64_t done = 0; done < input->target_count; done += slice) {
        int64_t first = min_i64(done, input->target_count - slice); /* the last may overlap the one before */
        memcpy(job->inputs[HOLO_TARGETS].data, input->targets + first,
               (size_t)slice * sizeof *input->targets);
        if (!job_run(job, error))
            return false;
        memcpy(field + first, job->outputs[0].data, (size_t)slice * sizeof *field);
        watcher_notify(watcher, (double)(first + slice) / (double)input->target_count);
    }
    return true;
}

bool summer_sum(struct summer *summer, const struct holo_input *input, struct watcher watcher,
                struct phasor *field, struct error *error)
{
    struct holo_input own = own_part(input);
    memset(field, 0, (size_t)input->target_count * sizeof *field);
    return summer_prepare(summer, input, error) &&
           (own.target_count == 0 ||
            sum_own(summer, &own, watcher, field + (own.targets - input->targets), error)) &&
           share_sum(field, 2 * input->target_count, error);
}

void summer_release(struct summer *summer)
{
    job_destroy(summer->job);
    summer->job = NULL;
}
