/* Each generation is bred from the best points so far, by uniform crossover and mutation. */
#include "harness/search/search.h"

enum { FIRST_GENERATION = 16, GENERATION = 8, PARENTS = 12, ATTEMPTS = 400, MUTATION_ODDS = 3 };

static void pick_parent(struct search *search, const struct observation *parents, int count,
                        int levels[VALUES_MAX])
{
    int64_t first = random_below(&search->random, count), second = random_below(&search->random, count);
    space_levels(search->space, parents[min_i64(first, second)].point, levels);
}

static int64_t breed(struct search *search, const struct observation *parents, int count)
{
    int levels[VALUES_MAX], other[VALUES_MAX];
    pick_parent(search, parents, count, levels);
    pick_parent(search, parents, count, other);
    for (int p = 0; p < search->space->parameter_count; p++)
        if (random_below(&search->random, 2))
            levels[p] = other[p];
    int64_t child = space_find(search->space, levels);
    bool mutates =
        child != NO_POINT && (search->is_taken[child] || random_below(&search->random, MUTATION_ODDS) == 0);
    return mutates ? search_mutate(search, child) : child;
}

static void plan(struct search *search)
{
    if (search->queue_count > 0)
        return;
    if (search->best.point == NO_POINT || search->taken_count < FIRST_GENERATION) {
        search_enqueue_random(search, (int)max_i64(FIRST_GENERATION - search->taken_count, GENERATION));
        return;
    }
    struct observation parents[PARENTS];
    int count = search_leaders(search, 0, parents, PARENTS);
    for (int attempt = 0; attempt < ATTEMPTS && search->queue_count < GENERATION; attempt++)
        search_enqueue(search, breed(search, parents, count));
    search_enqueue_random(search, GENERATION);
}

const struct strategy genetic_strategy = {"genetic", 0, plan, .may_skip = false};
