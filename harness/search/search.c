#include "harness/search/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

const struct strategy *strategy_find(const char *name, struct error *error)
{
    static const struct strategy *const strategies[] = {&model_strategy, &exhaustive_strategy,
                                                        &random_strategy, &genetic_strategy, &local_strategy};
    char known[128] = "";
    for (size_t i = 0; i < COUNT_OF(strategies); i++) {
        if (text_equal(strategies[i]->name, name))
            return strategies[i];
        text_list(known, sizeof known, strategies[i]->name);
    }
    FAIL(error, ERROR_INPUT, "unknown strategy \"%s\"; use one of %s", name, known);
    return NULL;
}

struct search *search_create(const struct space *space, const struct strategy *strategy, uint64_t seed,
                             struct error *error)
{
    struct search *search = allocate(1, sizeof *search, error);
    if (!search)
        return NULL;
    *search = (struct search){.space = space,
                              .strategy = strategy,
                              .random = {.key = random_at(seed, 0)},
                              .state = allocate(1, strategy->state_bytes, error),
                              .is_taken = allocate((size_t)space->count, sizeof(bool), error),
                              .best = {NO_POINT, INFINITY}};
    if (search->state && search->is_taken)
        return search;
    search_destroy(search);
    return NULL;
}

void search_destroy(struct search *search)
{
    if (!search)
        return;
    free(search->state);
    free(search->is_taken);
    free(search->observations);
    free(search);
}

bool search_enqueue(struct search *search, int64_t point)
{
    if (point == NO_POINT || search->is_taken[point] || search->queue_count == SEARCH_QUEUE_MAX)
        return false;
    for (int i = 0; i < search->queue_count; i++)
        if (search->queue[i] == point)
            return false;
    search->queue[search->queue_count++] = point;
    return true;
}

void search_enqueue_random(struct search *search, int count)
{
    int64_t wanted = min_i64(min_i64(count, SEARCH_QUEUE_MAX), search->space->count - search->taken_count);
    while (search->queue_count < wanted)
        search_enqueue(search, random_below(&search->random, search->space->count));
}

void search_suggest(struct search *search, int64_t point)
{
    search->suggestion_count += search_enqueue(search, point);
}

int64_t search_next(struct search *search)
{
    if (search->taken_count == search->space->count)
        return NO_POINT;
    if (search->suggestion_count > 0)
        search->suggestion_count--;
    else
        search->strategy->plan(search);
    search_enqueue_random(search, 1);
    int64_t point = search->queue[0];
    memmove(search->queue, search->queue + 1, (size_t)--search->queue_count * sizeof point);
    search->is_taken[point] = true;
    search->taken_count++;
    return point;
}

int search_worth_building(const struct search *search, int64_t left)
{
    return search->strategy->may_skip && left > 0 ? search->queue_count
                                                  : (int)min_i64(search->queue_count, left);
}

bool search_tell(struct search *search, int64_t point, double cost, struct error *error)
{
    struct observation observation = {point, cost > 0 ? cost : INFINITY};
    if (!grow(&search->observations, (size_t)search->observation_count, sizeof observation, error))
        return false;
    search->observations[search->observation_count++] = observation;
    if (observation.cost < search->best.cost)
        search->best = observation;
    return true;
}

int search_leaders(const struct search *search, int64_t first, struct observation *leaders, int room)
{
    int count = 0;
    for (int64_t i = first; i < search->observation_count; i++) {
        struct observation observation = search->observations[i];
        if (count == room && !(observation.cost < leaders[room - 1].cost))
            continue;
        int place = count < room ? count++ : room - 1;
        for (; place > 0 && observation.cost < leaders[place - 1].cost; place--)
            leaders[place] = leaders[place - 1];
        leaders[place] = observation;
    }
    return count;
}

int64_t search_mutate(struct search *search, int64_t point)
{
    const struct space *space = search->space;
    int levels[VALUES_MAX], varying[VALUES_MAX], varying_count = 0;
    for (int p = 0; p < space->parameter_count; p++)
        if (space->parameters[p].count > 1)
            varying[varying_count++] = p;
    if (varying_count == 0)
        return NO_POINT;
    space_levels(space, point, levels);
    int p = varying[random_below(&search->random, varying_count)], count = space->parameters[p].count;
    levels[p] = (levels[p] + 1 + (int)random_below(&search->random, count - 1)) % count;
    return space_find(space, levels);
}
