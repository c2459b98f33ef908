/* Bayesian optimisation: the next point is the one from which the surrogate expects the most improvement. */
#include <math.h>
#include <string.h>

#include "harness/search/search.h"
#include "harness/search/traits.h"

enum { FIRST_POINTS = 4, SHORTLIST = 16, LEADERS = 8, SEEN_SLOTS = 4096 };

/* A surrogate fitted to a few points is too sure of itself, so its doubt is scaled up. Where it is in doubt,
 * each value that is not a power of two costs a point this share of that doubt. */
static const double DOUBT = 1.4, ODD_PENALTY = 0.25;

struct model {
    struct surrogate surrogate;
    struct traits traits;
    double best_score;
    double promise[SHORTLIST]; /* of each point in the queue */
    int64_t seen[SEEN_SLOTS];  /* points considered for this choice, plus 1 */
};

/* When there are too many observations, half are the best and half the latest. */
static int choose_examples(const struct search *search, struct observation examples[SURROGATE_POINTS_MAX])
{
    enum { HALF = SURROGATE_POINTS_MAX / 2 };
    int count = search_leaders(search, 0, examples, SURROGATE_POINTS_MAX);
    if (search->observation_count == count)
        return count;
    count = HALF;
    for (int64_t i = search->observation_count - 1; i >= 0 && count < SURROGATE_POINTS_MAX; i--)
        if (search->observations[i].cost > examples[HALF - 1].cost)
            examples[count++] = search->observations[i];
    return count;
}

/* A score goes by a point's rank and by its speed as a share of the best, so neither the scale of the costs
 * nor a few very slow points matter. Both terms spread the best ones apart. Failures share the last rank. */
static double score_of(const struct observation *examples, int count, double cost)
{
    int rank = 0;
    for (int i = 0; i < count; i++)
        rank += examples[i].cost < cost;
    double share = examples[0].cost / (isinf(cost) ? examples[rank - 1].cost : cost);
    return 4 * share * share - log(rank + 6);
}

static void train(struct model *model, const struct search *search)
{
    struct surrogate *surrogate = &model->surrogate;
    struct observation examples[SURROGATE_POINTS_MAX];
    int count = surrogate->count = choose_examples(search, examples);
    for (int i = 0; i < count; i++) {
        float input[FEATURES_MAX];
        traits_describe(&model->traits, search->space, examples[i].point, input);
        for (int f = 0; f < surrogate->feature_count; f++)
            surrogate->inputs[f][i] = input[f];
        surrogate->scores[i] = score_of(examples, count, examples[i].cost);
    }
    model->best_score = surrogate->scores[0];
    surrogate_fit(surrogate, count < 50 ? 3 : count < 100 || search->taken_count % 4 == 0);
}

/* Keeps the most promising points in the queue, in order. */
static void consider(struct model *model, struct search *search, int64_t point)
{
    if (point == NO_POINT || search->is_taken[point] || model->seen[point % SEEN_SLOTS] == point + 1)
        return;
    model->seen[point % SEEN_SLOTS] = point + 1;
    float input[FEATURES_MAX];
    int odd_count = traits_describe(&model->traits, search->space, point, input);
    struct prediction prediction = surrogate_predict(&model->surrogate, input);
    double doubt = DOUBT * prediction.deviation;
    double z = (prediction.mean - model->best_score) / doubt - ODD_PENALTY * odd_count;
    double promise = doubt * (z * erfc(-z / M_SQRT2) / 2 + exp(-z * z / 2) / sqrt(2 * M_PI));
    if (search->queue_count == SHORTLIST && !(promise > model->promise[SHORTLIST - 1]))
        return;
    search->queue_count -= search->queue_count == SHORTLIST;
    if (!search_enqueue(search, point))
        return;
    int place = search->queue_count - 1;
    for (; place > 0 && promise > model->promise[place - 1]; place--) {
        model->promise[place] = model->promise[place - 1];
        search->queue[place] = search->queue[place - 1];
    }
    model->promise[place] = promise;
    search->queue[place] = point;
}

/* From 0 to count - 1, more often low. */
static int64_t pick(struct search *search, int64_t count)
{
    return min_i64(random_below(&search->random, count), random_below(&search->random, count));
}

/* It weighs a few hundred points, however large the space: the last shortlist, random points, neighbours of
 * the best so far, and neighbours of the most promising of all those. */
static void plan(struct search *search)
{
    struct model *model = search->state;
    if (search->observation_count < FIRST_POINTS || search->best.point == NO_POINT) {
        search_enqueue_random(search, FIRST_POINTS);
        return;
    }
    if (model->traits.count == 0)
        traits_choose(&model->traits, search->space, &model->surrogate);
    train(model, search);

    int64_t earlier[SEARCH_QUEUE_MAX];
    int earlier_count = search->queue_count;
    memcpy(earlier, search->queue, sizeof earlier);
    memset(model->seen, 0, sizeof model->seen);
    search->queue_count = 0;
    for (int i = 0; i < earlier_count; i++)
        consider(model, search, earlier[i]);
    struct observation leaders[LEADERS];
    int leader_count = search_leaders(search, 0, leaders, LEADERS);
    int draws = model->surrogate.count < 64 ? 160 : 80; /* predictions grow dearer with each example */
    for (int i = 0; i < draws; i++) {
        consider(model, search, random_below(&search->random, search->space->count));
        consider(model, search, search_mutate(search, leaders[pick(search, leader_count)].point));
    }
    for (int i = 0; i < 2 * draws && search->queue_count > 0; i++)
        consider(model, search, search_mutate(search, search->queue[pick(search, search->queue_count)]));
}

const struct strategy model_strategy = {"model", sizeof(struct model), plan};
