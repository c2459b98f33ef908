#include "harness/run/tuning.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/clock.h"
#include "harness/base/ranks.h"
#include "harness/base/text.h"
#include "harness/device/profiler.h"
#include "harness/run/builds.h"
#include "harness/run/warm_start.h"
#include "harness/store/latest.h"
#include "harness/store/status.h"

/* The ranks with one model of device. */
struct device_group {
    const struct pool_rank *first_rank;
    struct recorder *recorder;
    struct search *search;
    const cJSON **records; /* of each of its observations */
};

struct session {
    const struct tuning *tuning;
    struct pool pool;
    int group_count;
    struct device_group *groups;
    struct task {
        struct device_group *group;
        int64_t point; /* or NO_POINT */
    } * tasks;         /* of each rank */
    int64_t point_limit;
    double deadline_ms;
    struct builds builds;
    struct error *error;
};

static const struct device_info *device_for(const struct session *session, int rank,
                                            const struct point *point)
{
    int v = 0;
    while (session->tuning->recorder.variants->items[v] != point->variant)
        v++;
    return &session->pool.ranks[rank].devices[v];
}

static struct request request_at(const struct session *session, int rank, int64_t index)
{
    const struct tuning *tuning = session->tuning;
    struct point point = tuning->point_at(tuning->context, index);
    struct request request =
        request_for(&point, device_for(session, rank, &point), tuning->recorder.sample_seconds);
    request.method = tuning->method;
    return request;
}

static bool are_alike(const struct pool_rank *a, const struct pool_rank *b, int variant_count)
{
    for (int v = 0; v < variant_count; v++)
        if (a->devices[v].backend != b->devices[v].backend ||
            !text_equal(a->devices[v].name, b->devices[v].name))
            return false;
    return true;
}

static bool start_group(struct session *session, struct device_group *group, int rank)
{
    const struct tuning *tuning = session->tuning;
    struct recorder_settings settings = tuning->recorder;
    group->first_rank = &session->pool.ranks[rank];
    settings.devices = group->first_rank->devices;
    group->recorder = recorder_create(&settings, session->error);
    group->search =
        group->recorder ? search_create(tuning->space, tuning->strategy, tuning->seed, session->error) : NULL;
    if (!group->search || !tuning->starts_warm)
        return group->search != NULL;
    struct request first = request_at(session, rank, 0);
    cJSON *identity = cJSON_CreateObject();
    point_to_json(&first.point, identity);
    cJSON_AddStringToObject(identity, "device", first.device.name);
    bool ok = warm_start(group->search, settings.db_path, identity, session->error);
    cJSON_Delete(identity);
    return ok;
}

static bool form_groups(struct session *session)
{
    const struct pool *pool = &session->pool;
    session->groups = allocate((size_t)pool->rank_count, sizeof *session->groups, session->error);
    session->tasks = allocate((size_t)pool->rank_count, sizeof *session->tasks, session->error);
    bool ok = session->groups && session->tasks, is_shared = false;
    for (int rank = 0; ok && rank < pool->rank_count; rank++) {
        struct device_group *group = session->groups, *end = group + session->group_count;
        while (group < end &&
               !are_alike(group->first_rank, &pool->ranks[rank], session->tuning->recorder.variants->count))
            group++;
        session->tasks[rank] = (struct task){group, NO_POINT};
        session->group_count += group == end;
        ok = group < end || start_group(session, group, rank);
        is_shared |= pool->ranks[rank].shares_device;
    }
    if (ok && is_shared)
        fputs("warning: several ranks share a device, and disturb each other's times; start one for each "
              "device\n",
              stderr);
    return ok;
}

static bool tell(struct session *session, struct task *task, const cJSON *record)
{
    int64_t point = task->point;
    task->point = NO_POINT;
    struct device_group *group = task->group;
    if (!grow(&group->records, (size_t)group->search->observation_count, sizeof(cJSON *), session->error))
        return false;
    group->records[group->search->observation_count] = record;
    return search_tell(group->search, point, objective_of(session->tuning->objective, record),
                       session->error);
}

/* Gives a rank the search's next point that the run does not have yet. */
static bool assign(struct session *session, struct task *task)
{
    const struct tuning *tuning = session->tuning;
    struct search *search = task->group->search;
    while (task->point == NO_POINT && search->taken_count < session->point_limit &&
           (search->taken_count == 0 || clock_now_ms() < session->deadline_ms)) {
        task->point = search_next(search);
        struct point point = tuning->point_at(tuning->context, task->point);
        const cJSON *record;
        if (!recorder_recall(task->group->recorder, &point, &record, session->error) ||
            (record && !tell(session, task, record)))
            return false;
    }
    return true;
}

static struct request build_request(const void *session, int64_t point)
{
    return request_at(session, 0, point);
}

static bool advance_builds(struct session *session)
{
    const struct search *search = session->groups->search;
    return builds_advance(&session->builds, session->tasks->point, search,
                          session->point_limit - search->taken_count, session->error);
}

static bool submit(struct session *session, int rank)
{
    const struct tuning *tuning = session->tuning;
    const struct task *task = &session->tasks[rank];
    if (task->point == NO_POINT || session->pool.ranks[rank].is_busy ||
        !builds_allow(&session->builds, task->point))
        return true;
    struct request request = request_at(session, rank, task->point);
    double best = task->group->search->best.cost;
    request.rival_ms =
        tuning->is_search && tuning->objective.kind <= OBJECTIVE_RESIDENT && isfinite(best) ? best : 0;
    request.races_resident = tuning->objective.kind == OBJECTIVE_RESIDENT;
    request.measures_energy = tuning->measures_energy || tuning->objective.kind == OBJECTIVE_ENERGY;
    return pool_submit(&session->pool, rank, &request, session->error);
}

static bool collect(struct session *session, int rank)
{
    struct task *task = &session->tasks[rank];
    cJSON *result = NULL;
    if (session->pool.ranks[rank].is_busy && !pool_collect(&session->pool, rank, &result, session->error))
        return false;
    if (!result)
        return true;
    struct request request = request_at(session, rank, task->point);
    const cJSON *record =
        recorder_add(task->group->recorder, &request.point, &request.device, result, session->error);
    cJSON_Delete(result);
    return record && tell(session, task, record);
}

static bool measure_all(struct session *session)
{
    int rank_count = session->pool.rank_count;
    for (;;) {
        bool ok = true, has_work = false;
        for (int rank = 0; ok && rank < rank_count; rank++) {
            ok = assign(session, &session->tasks[rank]) && advance_builds(session) && submit(session, rank);
            has_work |= session->tasks[rank].point != NO_POINT;
        }
        if (!ok || !has_work)
            return ok;
        pool_wait(&session->pool);
        for (int rank = 0; ok && rank < rank_count; rank++)
            ok = collect(session, rank);
        if (!ok || !builds_collect(&session->builds, session->error))
            return false;
    }
}

/* Whether the point is right on many launches. If not, it gets a second record, which says so. */
static bool confirm(struct session *session, struct device_group *group, int64_t observation, bool *is_right)
{
    int rank = (int)(group->first_rank - session->pool.ranks);
    struct request request = request_at(session, rank, group->search->observations[observation].point);
    const struct spec *spec = spec_of(request.point.variant);
    cJSON *record = (cJSON *)group->records[observation], *result = NULL;
    *is_right =
        (spec && !spec_is_verified(spec)) || json_number(record, "checked_launches") >= WINNER_LAUNCHES;
    if (*is_right)
        return true;
    if (json_number(record, "median_ms") * WINNER_LAUNCHES > 5000)
        fprintf(stderr, "checking the winner of %s on %d launches\n", request.point.variant->name,
                WINNER_LAUNCHES);
    request.sample_seconds = 0;
    request.checked_launches = WINNER_LAUNCHES;
    bool ok = pool_submit(&session->pool, rank, &request, session->error);
    while (ok && !result) {
        pool_wait(&session->pool);
        ok = builds_collect(&session->builds, session->error) &&
             pool_collect(&session->pool, rank, &result, session->error);
    }
    *is_right = status_of(result) == STATUS_OK;
    if (*is_right)
        json_set(record, "checked_launches", cJSON_CreateNumber(WINNER_LAUNCHES));
    else if (ok)
        ok = recorder_add(group->recorder, &request.point, &request.device, result, session->error) != NULL;
    cJSON_Delete(result);
    return ok;
}

/* Takes the points from the best down, until each variant at each shape has one that stands. A
 * sweep of built-in variants checks its leaders as it times them again. */
static bool confirm_winners(struct session *session, struct device_group *group)
{
    const struct search *search = group->search;
    if (!session->tuning->is_search && !spec_of(session->tuning->recorder.variants->items[0]))
        return true;
    for (;;) {
        int64_t best = -1;
        for (int64_t i = 0; i < search->observation_count; i++)
            if (group->records[i] &&
                search->observations[i].cost < (best < 0 ? INFINITY : search->observations[best].cost))
                best = i;
        bool is_right = false;
        if (best < 0 || !confirm(session, group, best, &is_right))
            return best < 0;
        const cJSON *winner = group->records[best];
        group->records[best] = NULL;
        for (int64_t i = 0; is_right && i < search->observation_count; i++)
            if (group->records[i] && records_share_group(group->records[i], winner))
                group->records[i] = NULL;
    }
}

static bool lead(struct session *session, cJSON *results)
{
    const struct tuning *tuning = session->tuning;
    session->builds =
        (struct builds){.pool = &session->pool, .request_at = build_request, .context = session};
    if (!builds_prepare(&session->builds, tuning, session->error) || !form_groups(session))
        return false;
    if (tuning->announce)
        tuning->announce(session->point_limit * session->group_count, tuning->recorder.context);
    session->deadline_ms =
        tuning->budget.seconds > 0 ? clock_now_ms() + tuning->budget.seconds * 1e3 : INFINITY;
    bool ok = measure_all(session);
    for (int i = 0; ok && i < session->group_count; i++)
        ok = confirm_winners(session, &session->groups[i]) &&
             cJSON_AddItemToArray(results, recorder_finish(session->groups[i].recorder, session->error));
    return ok;
}

cJSON *tuning_run(const struct tuning *tuning, struct error *error)
{
    struct session session = {.tuning = tuning,
                              .pool = {.timeout_seconds = tuning->recorder.timeout_seconds},
                              .point_limit = budget_points(&tuning->budget, tuning->space->count),
                              .error = error};
    cJSON *results = cJSON_CreateArray();
    bool ok = (results || FAIL_MEMORY(error)) &&
              (!tuning->method.profiles || profiler_find(&(struct path){""}, error)) &&
              pool_start(&session.pool, tuning->recorder.variants, tuning->device_id,
                         builds_most_compilers(tuning), error) &&
              (ranks_self().rank == 0 ? lead(&session, results) : pool_serve(&session.pool, error));
    pool_stop(&session.pool);
    for (int i = 0; i < session.group_count; i++) {
        recorder_destroy(session.groups[i].recorder);
        free(session.groups[i].records);
        search_destroy(session.groups[i].search);
    }
    free(session.groups);
    free(session.tasks);
    builds_release(&session.builds);
    if (ok)
        return results;
    cJSON_Delete(results);
    return NULL;
}
