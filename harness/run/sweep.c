#include "harness/run/sweep.h"

#include "harness/measure/fixture.h"
#include "harness/run/tuning.h"

/* Shapes are outermost, so that each reference is computed once. */
static struct point point_at(const void *context, int64_t index)
{
    const struct experiment *experiment = context;
    for (size_t i = 0; i < experiment->part_count; index -= experiment_point_count(experiment->parts[i++]))
        if (index < experiment_point_count(experiment->parts[i]))
            return point_at(experiment->parts[i], index);
    int64_t points_a_shape = experiment_point_count(experiment) / (int64_t)experiment->shape_count;
    const struct values *shape = &experiment->shapes[index / points_a_shape];
    int v = 0;
    for (index %= points_a_shape; index >= experiment_space(experiment, v)->count; v++)
        index -= experiment_space(experiment, v)->count;
    return experiment_point(experiment, v, index, shape);
}

static bool check_sizes(const struct experiment *experiment, struct error *error)
{
    bool ok = true;
    for (size_t s = 0; ok && s < experiment->shape_count; s++)
        ok = fixture_check_size(experiment->workload, &experiment->shapes[s], error);
    for (size_t i = 0; ok && i < experiment->part_count; i++)
        ok = check_sizes(experiment->parts[i], error);
    return ok;
}

cJSON *sweep_run(const struct experiment *experiment, struct recorder_settings settings, struct error *error)
{
    struct space indices = {.count = experiment_point_count(experiment)};
    if (indices.count > SPACE_POINTS_MAX) {
        FAIL(error, ERROR_INPUT, "the experiment has over %d points; split it", SPACE_POINTS_MAX);
        return NULL;
    }
    if (!check_sizes(experiment, error))
        return NULL;
    settings.definition = experiment->definition;
    settings.variants = &experiment->variants;
    settings.sample_seconds = experiment->sample_seconds;
    settings.timeout_seconds = experiment->timeout_seconds;
    cJSON *results = tuning_run(&(struct tuning){.recorder = settings,
                                                 .device_id = experiment->device_id,
                                                 .space = &indices,
                                                 .point_at = point_at,
                                                 .context = experiment,
                                                 .method = experiment->method,
                                                 .strategy = &exhaustive_strategy,
                                                 .jobs = -1},
                                error);
    if (!results || !results->child)
        return results;
    cJSON *records = cJSON_DetachItemFromArray(results, 0);
    cJSON_Delete(results);
    return records;
}
