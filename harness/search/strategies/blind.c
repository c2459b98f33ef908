/* The strategies that ignore the costs. They keep the queue full, so that compiling can run far ahead. */
#include "harness/search/search.h"

static void plan_in_order(struct search *search)
{
    int64_t *next = search->state;
    while (search->queue_count < SEARCH_QUEUE_MAX && *next < search->space->count)
        search_enqueue(search, (*next)++);
}

static void plan_at_random(struct search *search)
{
    search_enqueue_random(search, SEARCH_QUEUE_MAX);
}

const struct strategy exhaustive_strategy = {"exhaustive", sizeof(int64_t), plan_in_order, .may_skip = false};
const struct strategy random_strategy = {"random", 0, plan_at_random, .may_skip = false};
