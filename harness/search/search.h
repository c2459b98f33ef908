/* A search hands out the points of a space, each at most once, in the order that a strategy chooses.
 * The strategy sees nothing but the space and the costs that it has been told. */
#pragma once

#include "harness/base/random.h"
#include "harness/space/space.h"

enum { SEARCH_QUEUE_MAX = 128 };

struct observation {
    int64_t point;
    double cost; /* above 0; INFINITY for a point that failed */
};

struct search {
    const struct space *space;
    const struct strategy *strategy;
    struct random random;
    void *state; /* the strategy's */

    bool *is_taken; /* by point */
    int64_t taken_count;
    struct observation *observations; /* in the order told */
    int64_t observation_count;
    struct observation best; /* its point is NO_POINT until one has succeeded */

    int64_t queue[SEARCH_QUEUE_MAX]; /* what comes next, as far as is known */
    int queue_count;
    int suggestion_count; /* the first in the queue, which the strategy did not choose */
};

struct strategy {
    const char *name;
    size_t state_bytes; /* zeroed at the start */

    /* Called before each point is taken, to extend or replace the queue. If it leaves the queue empty, a
     * random point is taken. */
    void (*plan)(struct search *search);

    bool may_skip; /* it takes points from anywhere in its queue, and some never */
};

extern const struct strategy model_strategy, exhaustive_strategy, random_strategy, genetic_strategy,
    local_strategy;

const struct strategy *strategy_find(const char *name, struct error *error);

struct search *search_create(const struct space *space, const struct strategy *strategy, uint64_t seed,
                             struct error *error);
void search_destroy(struct search *search);

/* Puts a point before all that the strategy will choose. Call it before the first search_next. */
void search_suggest(struct search *search, int64_t point);

/* NO_POINT once all are taken. Several points may be out at once. */
int64_t search_next(struct search *search);

/* How many of the queue's first points are worth compiling, when the budget has `left` more. */
int search_worth_building(const struct search *search, int64_t left);

/* A cost that is not a finite number above 0 counts as a failure. */
bool search_tell(struct search *search, int64_t point, double cost, struct error *error);

/* For strategies. */

/* False if the point is NO_POINT, taken or queued, or if the queue is full. */
bool search_enqueue(struct search *search, int64_t point);

/* Adds random points until the queue has `count`, or the space has no more. */
void search_enqueue_random(struct search *search, int count);

/* The best observations from number `first` on, best first. It returns how many there are. */
int search_leaders(const struct search *search, int64_t first, struct observation *leaders, int room);

/* A point with one parameter changed at random, or NO_POINT if that breaks a condition. */
int64_t search_mutate(struct search *search, int64_t point);
