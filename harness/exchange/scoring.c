#include "harness/exchange/scoring.h"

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

/* A search that has found the best point has its score, so it goes no further. */
static bool score_once(struct scoring *scoring, const struct replay *replay, struct search *search,
                       double *scores, int stride, struct error *error)
{
    for (int64_t n = 0; n < scoring->budget; n++) {
        int64_t point = search->best.cost > replay->best_ms ? choose(scoring, search) : NO_POINT;
        if (point != NO_POINT && !search_tell(search, point, replay->points[point].time_ms, error))
            return false;
        scores[n * stride] = search->best.point == NO_POINT ? 0 : replay->best_ms / search->best.cost;
    }
    return true;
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
