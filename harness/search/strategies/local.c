/* Hill climbing. It moves to the first better point that differs in one parameter, and where there is none
 * it starts again from the best of a few random points. */
#include <math.h>

#include "harness/search/search.h"

enum { STARTING_POINTS = 6, ATTEMPTS = 1000 };

struct climb {
    int64_t first_observation; /* of this climb */
    int64_t centre;
    bool is_climbing;
};

static void restart(struct search *search, struct climb *climb, int64_t first_observation)
{
    *climb = (struct climb){.first_observation = first_observation};
    search_enqueue_random(search, STARTING_POINTS);
}

static void plan(struct search *search)
{
    struct climb *climb = search->state;
    struct observation top;
    if (!climb->is_climbing && search->queue_count > 0)
        return;
    if (search_leaders(search, climb->first_observation, &top, 1) == 0 || isinf(top.cost)) {
        restart(search, climb, search->observation_count);
        return;
    }
    if (!climb->is_climbing || top.point != climb->centre)
        search->queue_count = 0;
    climb->is_climbing = true;
    climb->centre = top.point;
    if (search->queue_count > 0)
        return;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++)
        search_enqueue(search, search_mutate(search, top.point));
    if (search->queue_count == 0)
        restart(search, climb, search->observation_count);
}

const struct strategy local_strategy = {"local", sizeof(struct climb), plan, .may_skip = false};
