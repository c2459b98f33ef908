#include "harness/exchange/replay.h"

#include <math.h>
#include <stdlib.h>

#include "harness/exchange/recorded.h"
#include "harness/search/objective.h"
#include "harness/store/latest.h"

static bool keep(cJSON *record, void *context, struct error *error)
{
    struct replay *replay = context;
    if (replay->all->child && !records_share_group(record, replay->all->child))
        return FAIL(error, ERROR_INPUT,
                    "this result is of another device, variant or shape; export just one");
    cJSON_DeleteItemFromObjectCaseSensitive(record, "samples_ms");
    cJSON *kept = cJSON_CreateObject();
    if (!cJSON_AddItemToArray(replay->all, kept))
        return FAIL_MEMORY(error);
    kept->child = record->child;
    record->child = NULL;
    return true;
}

static struct recorded_point point_of(cJSON *record)
{
    const cJSON *costs = json_member(record, "costs_ms");
    double time_ms = objective_of((struct objective){0}, record);
    return (struct recorded_point){record, time_ms, fmax(json_number(costs, "compile"), 0),
                                   fmax(json_number(costs, "sampling"), isinf(time_ms) ? 0 : time_ms)};
}

bool replay_load(struct replay *replay, const char *path, struct error *error)
{
    cJSON *configurations = cJSON_CreateArray(), *record;
    replay->all = cJSON_CreateArray();
    bool ok = ((replay->all && configurations) || FAIL_MEMORY(error)) &&
              recorded_read(path, path, keep, replay, error);
    cJSON_ArrayForEach (record, replay->all)
        ok = ok && (cJSON_AddItemReferenceToArray(configurations, json_member(record, "params")) ||
                    FAIL(error, ERROR_INPUT, "%s has a result without parameters; export it again", path));
    if (ok && !space_from_configurations(&replay->space, configurations, error))
        ok = FAIL(error, error->kind, "%s: %s", path, error->message);
    cJSON_Delete(configurations);
    replay->points = ok ? allocate((size_t)replay->space.count, sizeof *replay->points, error) : NULL;
    if (!replay->points)
        return false;
    cJSON_ArrayForEach (record, replay->all)
        replay->points[space_find_json(&replay->space, json_member(record, "params"))] = point_of(record);
    replay->best_ms = INFINITY;
    for (int64_t i = 0; i < replay->space.count; i++)
        replay->best_ms = fmin(replay->best_ms, replay->points[i].time_ms);
    return replay->space.count > 0 ||
           FAIL(error, ERROR_INPUT, "%s has no points; check that it is the right file", path);
}

void replay_release(struct replay *replay)
{
    space_release(&replay->space);
    cJSON_Delete(replay->all);
    free(replay->points);
    *replay = (struct replay){0};
}

bool replay_search(const struct replay *replay, struct search *search, const struct budget *budget,
                   replay_listener *listener, void *context, struct error *error)
{
    double left_ms = budget->seconds > 0 ? budget->seconds * 1e3 : INFINITY;
    for (int64_t left = budget_points(budget, replay->space.count); left > 0 && left_ms > 0; left--) {
        int64_t point = search_next(search);
        const struct recorded_point *recorded = &replay->points[point];
        left_ms -= recorded->compile_ms + recorded->sampling_ms;
        if (!search_tell(search, point, recorded->time_ms, error) ||
            (listener && !listener(recorded->record, false, context, error)))
            return false;
    }
    return true;
}
