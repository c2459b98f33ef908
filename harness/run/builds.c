#include "harness/run/builds.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "harness/base/text.h"

enum { OPENCL_COMPILERS_MAX = 4, COMPILER_NICENESS = 10 }; /* each of those holds a context */
enum build_state { UNBUILT, BUILDING, BUILT };

int builds_most_compilers(const struct tuning *tuning)
{
    cpu_set_t cores;
    if (tuning->jobs >= 0)
        return tuning->jobs;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

/* Only a user's kernel on a GPU is timed without any work by the host, and there a core is left to feed each
 * GPU. Otherwise compilers must take turns with the timing, which several ranks cannot arrange. Plain sweeps
 * on OpenCL do without them, because each would have to open the device. */
static int count_compilers(const struct builds *builds, const struct tuning *tuning)
{
    const struct pool *pool = builds->pool;
    int count = pool->compiler_count;
    if (pool->rank_count > 1 && !builds->overlaps)
        return 0;
    if (tuning->jobs >= 0)
        return count;
    for (int rank = 0; builds->overlaps && count > 0 && rank < pool->rank_count; rank++)
        count -= text_equal(pool->ranks[rank].host, pool->ranks->host);
    if (pool->ranks->devices->backend != BACKEND_CUDA)
        count = tuning->is_search ? (int)min_i64(count, OPENCL_COMPILERS_MAX) : 0;
    return count > 1 || builds->overlaps ? count : 0;
}

bool builds_prepare(struct builds *builds, const struct tuning *tuning, struct error *error)
{
    builds->overlaps = builds->pool->ranks->devices->is_gpu && spec_of(tuning->recorder.variants->items[0]);
    builds->pool->compiler_count = count_compilers(builds, tuning);
    builds->states = allocate((size_t)tuning->space->count, 1, error);
    return builds->states != NULL;
}

void builds_release(struct builds *builds)
{
    free(builds->states);
}

static bool start(struct builds *builds, struct worker *compiler, int64_t point, struct error *error)
{
    struct request request = builds->request_at(builds->context, point);
    builds->states[point] = BUILT;
    if (request.device.backend == BACKEND_CPU && !spec_of(request.point.variant))
        return true;
    builds->states[point] = BUILDING;
    builds->points[compiler - builds->pool->workers] = point;
    request.is_build_only = true;
    cJSON *object = request_to_json(&request);
    bool ok = worker_submit(compiler, object, builds->pool->timeout_seconds, error);
    cJSON_Delete(object);
    if (ok && builds->overlaps)
        setpriority(PRIO_PROCESS, (id_t)compiler->pid, COMPILER_NICENESS);
    return ok;
}

static bool start_queued(struct builds *builds, const struct search *search, int64_t left,
                         struct error *error)
{
    struct worker *compiler = builds->pool->workers + 1, *end = compiler + builds->pool->compiler_count;
    for (int i = 0; i < search_worth_building(search, left); i++) {
        while (compiler < end && compiler->is_busy)
            compiler++;
        if (compiler < end && builds->states[search->queue[i]] == UNBUILT &&
            !start(builds, compiler, search->queue[i], error))
            return false;
    }
    return true;
}

/* Where compiling would disturb the timings, the two take turns: a point that is not built starts a round. */
bool builds_advance(struct builds *builds, int64_t point, const struct search *search, int64_t left,
                    struct error *error)
{
    struct pool *pool = builds->pool;
    if (pool->compiler_count == 0 || point == NO_POINT)
        return true;
    if (builds->overlaps)
        return start_queued(builds, search, left, error);
    if (pool->ranks->is_busy || builds->states[point] != UNBUILT || left == 0)
        return true;
    return start(builds, pool->workers + 1, point, error) && start_queued(builds, search, left, error);
}

/* A build's outcome does not matter: the point is compiled again, from the cache, when it is measured. */
bool builds_collect(struct builds *builds, struct error *error)
{
    for (int i = 1; i <= builds->pool->compiler_count; i++) {
        cJSON *record = NULL;
        if (builds->pool->workers[i].is_busy && !worker_collect(&builds->pool->workers[i], &record, error))
            return false;
        if (record)
            builds->states[builds->points[i]] = BUILT;
        cJSON_Delete(record);
    }
    return true;
}

bool builds_allow(const struct builds *builds, int64_t point)
{
    for (int i = 1; !builds->overlaps && i <= builds->pool->compiler_count; i++)
        if (builds->pool->workers[i].is_busy)
            return false;
    return builds->states[point] != BUILDING;
}
