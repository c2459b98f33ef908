#include "harness/run/tuning.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/clock.h"
#include "harness/base/ranks.h"
#include "harness/base/text.h"
#include "harness/run/builds.h"
#include "harness/run/warm_start.h"

/* The lanes with one model of device. */
struct team {
    const struct lane *first_lane;
    struct campaign *campaign;
    struct search *search;
};

struct session {
    const struct tuning *tuning;
    struct crew crew;
    int team_count;
    struct team *teams;
    struct task {
        struct team *team;
        int64_t point; /* or NO_POINT */
    } * tasks;         /* of each lane */
    int64_t point_limit;
    double deadline_ms;
    struct builds builds;
    struct error *error;
};

static const struct device_info *device_for(const struct session *session, int lane,
                                            const struct point *point)
{
    int v = 0;
    while (session->tuning->campaign.variants->items[v] != point->variant)
        v++;
    return &session->crew.lanes[lane].devices[v];
}

static struct request request_at(const struct session *session, int lane, int64_t index)
{
    const struct tuning *tuning = session->tuning;
    struct point point = tuning->point_at(tuning->context, index);
    return request_for(&point, device_for(session, lane, &point), tuning->campaign.sample_seconds);
}

static bool are_alike(const struct lane *a, const struct lane *b, int variant_count)
{
    for (int v = 0; v < variant_count; v++)
        if (a->devices[v].backend != b->devices[v].backend ||
            !text_equal(a->devices[v].name, b->devices[v].name))
            return false;
    return true;
}

static bool start_team(struct session *session, struct team *team, int lane)
{
    const struct tuning *tuning = session->tuning;
    struct campaign_settings settings = tuning->campaign;
    team->first_lane = &session->crew.lanes[lane];
    settings.devices = team->first_lane->devices;
    team->campaign = campaign_create(&settings, session->error);
    team->search =
        team->campaign ? search_create(tuning->space, tuning->strategy, tuning->seed, session->error) : NULL;
    if (!team->search || !tuning->starts_warm)
        return team->search != NULL;
    struct request first = request_at(session, lane, 0);
    cJSON *identity = cJSON_CreateObject();
    point_to_json(&first.point, identity);
    cJSON_AddStringToObject(identity, "device", first.device.name);
    bool ok = warm_start(team->search, settings.db_path, identity, session->error);
    cJSON_Delete(identity);
    return ok;
}

static bool form_teams(struct session *session)
{
    const struct crew *crew = &session->crew;
    session->teams = allocate((size_t)crew->lane_count, sizeof *session->teams, session->error);
    session->tasks = allocate((size_t)crew->lane_count, sizeof *session->tasks, session->error);
    bool ok = session->teams && session->tasks, is_shared = false;
    for (int lane = 0; ok && lane < crew->lane_count; lane++) {
        struct team *team = session->teams, *end = team + session->team_count;
        while (team < end &&
               !are_alike(team->first_lane, &crew->lanes[lane], session->tuning->campaign.variants->count))
            team++;
        session->tasks[lane] = (struct task){team, NO_POINT};
        session->team_count += team == end;
        ok = team < end || start_team(session, team, lane);
        is_shared |= crew->lanes[lane].shares_device;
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
    return search_tell(task->team->search, point, objective_of(session->tuning->objective, record),
                       session->error);
}

/* Gives a lane the search's next point that the run does not have yet. */
static bool assign(struct session *session, struct task *task)
{
    const struct tuning *tuning = session->tuning;
    struct search *search = task->team->search;
    while (task->point == NO_POINT && search->taken_count < session->point_limit &&
           (search->taken_count == 0 || clock_now_ms() < session->deadline_ms)) {
        task->point = search_next(search);
        struct point point = tuning->point_at(tuning->context, task->point);
        const cJSON *record;
        if (!campaign_recall(task->team->campaign, &point, &record, session->error) ||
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
    const struct search *search = session->teams->search;
    return builds_advance(&session->builds, session->tasks->point, search,
                          session->point_limit - search->taken_count, session->error);
}

static bool submit(struct session *session, int lane)
{
    const struct tuning *tuning = session->tuning;
    const struct task *task = &session->tasks[lane];
    if (task->point == NO_POINT || session->crew.lanes[lane].is_busy ||
        !builds_allow(&session->builds, task->point))
        return true;
    struct request request = request_at(session, lane, task->point);
    double best = task->team->search->best.cost;
    request.rival_ms =
        tuning->is_search && tuning->objective != OBJECTIVE_ENERGY && isfinite(best) ? best : 0;
    request.races_resident = tuning->objective == OBJECTIVE_RESIDENT;
    request.measures_energy = tuning->measures_energy || tuning->objective == OBJECTIVE_ENERGY;
    return crew_submit(&session->crew, lane, &request, session->error);
}

static bool collect(struct session *session, int lane)
{
    struct task *task = &session->tasks[lane];
    cJSON *result = NULL;
    if (session->crew.lanes[lane].is_busy && !crew_collect(&session->crew, lane, &result, session->error))
        return false;
    if (!result)
        return true;
    struct request request = request_at(session, lane, task->point);
    const cJSON *record =
        campaign_add(task->team->campaign, &request.point, &request.device, result, session->error);
    cJSON_Delete(result);
    return record && tell(session, task, record);
}

static bool measure_all(struct session *session)
{
    int lane_count = session->crew.lane_count;
    for (;;) {
        bool ok = true, has_work = false;
        for (int lane = 0; ok && lane < lane_count; lane++) {
            ok = assign(session, &session->tasks[lane]) && advance_builds(session) && submit(session, lane);
            has_work |= session->tasks[lane].point != NO_POINT;
        }
        if (!ok || !has_work)
            return ok;
        crew_wait(&session->crew);
        for (int lane = 0; ok && lane < lane_count; lane++)
            ok = collect(session, lane);
        if (!ok || !builds_collect(&session->builds, session->error))
            return false;
    }
}

static bool lead(struct session *session, cJSON *results)
{
    const struct tuning *tuning = session->tuning;
    session->builds =
        (struct builds){.crew = &session->crew, .request_at = build_request, .context = session};
    if (!builds_prepare(&session->builds, tuning, session->error) || !form_teams(session))
        return false;
    if (tuning->announce)
        tuning->announce(session->point_limit * session->team_count, tuning->campaign.context);
    session->deadline_ms =
        tuning->budget.seconds > 0 ? clock_now_ms() + tuning->budget.seconds * 1e3 : INFINITY;
    bool ok = measure_all(session);
    for (int i = 0; ok && i < session->team_count; i++)
        ok = cJSON_AddItemToArray(results, campaign_finish(session->teams[i].campaign, session->error));
    return ok;
}

cJSON *tuning_run(const struct tuning *tuning, struct error *error)
{
    struct session session = {.tuning = tuning,
                              .crew = {.timeout_seconds = tuning->campaign.timeout_seconds},
                              .point_limit = budget_points(&tuning->budget, tuning->space->count),
                              .error = error};
    cJSON *results = cJSON_CreateArray();
    bool ok = (results || FAIL_MEMORY(error)) &&
              crew_gather(&session.crew, tuning->campaign.variants, tuning->device_id,
                          builds_most_compilers(tuning), error) &&
              (ranks_self().rank == 0 ? lead(&session, results) : crew_serve(&session.crew, error));
    crew_disband(&session.crew);
    for (int i = 0; i < session.team_count; i++) {
        campaign_destroy(session.teams[i].campaign);
        search_destroy(session.teams[i].search);
    }
    free(session.teams);
    free(session.tasks);
    builds_release(&session.builds);
    if (ok)
        return results;
    cJSON_Delete(results);
    return NULL;
}
