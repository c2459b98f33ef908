#include "harness/exchange/scoring.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "harness/base/clock.h"

static int64_t choose(struct scoring *scoring, struct search *search)
{
    double start_ms = clock_thread_ms();
    int64_t point = search_next(search);
    double spent_ms = clock_thread_ms() - start_ms;
    scoring->choice_count++;
    scoring->choosing_ms += spent_ms;
    scoring->longest_choice_ms = fmax(scoring->longest_choice_ms, spent_ms);
    return point;
}

/* Recorded costs, spent as harness/run/builds.c spends real ones beside a GPU. */
struct schedule {
    double now_ms, free_ms[SCORING_COMPILERS_MAX];
    double *built_ms; /* of each point, or 0 if nothing has begun on it */
};

/* Times a point, which is compiled first if need be. Meanwhile each free compiler takes the next of the
 * queue, whether or not that will be chosen. */
static void spend(struct scoring *scoring, struct schedule *schedule, const struct replay *replay,
                  const struct search *search, int64_t point)
{
    double start_ms = schedule->now_ms, *built_ms = schedule->built_ms;
    if (built_ms[point] == 0) {
        built_ms[point] = start_ms + replay->points[point].compile_ms;
        scoring->compile_count++;
    }
    schedule->now_ms = fmax(start_ms, built_ms[point]) + replay->points[point].sampling_ms;
    for (int i = 0; scoring->compilers > 0 && i < search->queue_count; i++) {
        double *free_ms = schedule->free_ms;
        for (int c = 1; c < scoring->compilers; c++)
            free_ms = schedule->free_ms[c] < *free_ms ? &schedule->free_ms[c] : free_ms;
        int64_t next = search->queue[i];
        if (built_ms[next] > 0 || *free_ms > schedule->now_ms)
            continue;
        *free_ms = fmax(*free_ms, start_ms) + replay->points[next].compile_ms;
        built_ms[next] = fmax(*free_ms, DBL_MIN);
        scoring->compile_count++;
    }
}

/* A search that has found the best point has its score, so it goes no further. A point counts from the step
 * in which its timing ends. */
static bool score_once(struct scoring *scoring, const struct replay *replay, struct search *search,
                       double *scores, int stride, struct error *error)
{
    struct schedule schedule = {.built_ms = allocate((size_t)replay->space.count, sizeof(double), error)};
    bool ok = schedule.built_ms != NULL;
    for (int64_t n = 0; ok && n < scoring->budget;) {
        double score = replay->best_ms / search->best.cost, steps = INFINITY;
        if (score < 1 && (scoring->step_ms > 0 || search->taken_count < scoring->budget)) {
            int64_t point = choose(scoring, search);
            spend(scoring, &schedule, replay, search, point);
            ok = search_tell(search, point, replay->points[point].time_ms, error);
            steps = scoring->step_ms > 0 ? schedule.now_ms / scoring->step_ms : (double)search->taken_count;
        }
        for (; n < scoring->budget && (double)(n + 1) < steps; n++)
            scores[n * stride] = score;
    }
    free(schedule.built_ms);
    return ok;
}

bool scoring_add(struct scoring *scoring, const struct replay *replay, uint64_t first_seed, int repeats,
                 struct error *error)
{
    double *each = allocate((size_t)(scoring->budget * repeats), sizeof *each, error);
    bool ok = each != NULL;
    for (int r = 0; ok && r < repeats; r++) {
        struct search *search =
            search_create(&replay->space, scoring->strategy, first_seed + (uint64_t)r, error);
        ok = search && score_once(scoring, replay, search, each + r, repeats, error);
        search_destroy(search);
    }
    for (int64_t n = 0; ok && n < scoring->budget; n++) {
        double *row = each + n * repeats;
        qsort(row, (size_t)repeats, sizeof *row, compare_doubles);
        scoring->scores[n] += (row[(repeats - 1) / 2] + row[repeats / 2]) / 2;
    }
    free(each);
    return ok;
}
