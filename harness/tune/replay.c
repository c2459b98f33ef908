#include "harness/tune/replay.h"

#include <math.h>
#include <stdlib.h>

#include "harness/exchange/recorded.h"
#include "harness/exchange/selection.h"
#include "harness/tune/objective.h"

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

static double cost_of(const cJSON *record, double time_ms)
{
    const cJSON *costs = json_member(record, "costs_ms");
    return fmax(json_number(costs, "compile"), 0) +
           fmax(json_number(costs, "sampling"), isinf(time_ms) ? 0 : time_ms);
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
    cJSON_ArrayForEach (record, replay->all) {
        double time_ms = objective_of(OBJECTIVE_TIME, record);
        replay->points[space_find_json(&replay->space, json_member(record, "params"))] =
            (struct recorded_point){record, time_ms, cost_of(record, time_ms)};
    }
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
        left_ms -= recorded->cost_ms;
        if (!search_tell(search, point, recorded->time_ms, error) ||
            (listener && !listener(recorded->record, false, context, error)))
            return false;
    }
    return true;
}

static int compare_doubles(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* A search that has found the best point has its score, so it goes no further. */
static bool score_once(const struct replay *replay, struct search *search, int64_t count, double *scores,
                       int stride, struct error *error)
{
    for (int64_t n = 0; n < count; n++) {
        int64_t point = search->best.cost > replay->best_ms ? search_next(search) : NO_POINT;
        if (point != NO_POINT && !search_tell(search, point, replay->points[point].time_ms, error))
            return false;
        scores[n * stride] = search->best.point == NO_POINT ? 0 : replay->best_ms / search->best.cost;
    }
    return true;
}

bool replay_score(const struct replay *replay, const struct strategy *strategy, uint64_t first_seed,
                  int repeats, int64_t count, double *scores, struct error *error)
{
    double *each = allocate((size_t)(count * repeats), sizeof *each, error);
    bool ok = each != NULL;
    for (int r = 0; ok && r < repeats; r++) {
        struct search *search = search_create(&replay->space, strategy, first_seed + (uint64_t)r, error);
        ok = search && score_once(replay, search, count, each + r, repeats, error);
        search_destroy(search);
    }
    for (int64_t n = 0; ok && n < count; n++) {
        double *row = each + n * repeats;
        qsort(row, (size_t)repeats, sizeof *row, compare_doubles);
        scores[n] += (row[(repeats - 1) / 2] + row[repeats / 2]) / 2;
    }
    free(each);
    return ok;
}
