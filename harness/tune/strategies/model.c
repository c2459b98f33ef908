/* Bayesian optimisation: the next point is the one from which the surrogate expects the most improvement. */
#include <math.h>
#include <string.h>

#include "harness/tune/search.h"
#include "harness/tune/surrogate.h"

enum { FIRST_POINTS = 6, SHORTLIST = 16, LEADERS = 8, DRAWS = 60, SEEN_SLOTS = 4096 };

/* What a feature says of a value: where it lies in its range, which one it is, and whether it is a whole
 * number other than a power of two, since hardware comes in those. */
enum aspect { SIZE, IDENTITY, ODDNESS };

struct model {
    struct surrogate surrogate;
    struct source {
        int parameter;
        enum aspect aspect;
    } sources[FEATURES_MAX];
    double best_score;
    double promise[SHORTLIST]; /* of each point in the queue */
    int64_t seen[SEEN_SLOTS];  /* points considered for this choice, plus 1 */
};

static bool is_odd_multiple(struct datum value)
{
    return datum_is_whole(value) && value.integer > 0 && (value.integer & (value.integer - 1)) != 0;
}

static void add_feature(struct model *model, int parameter, enum aspect aspect, double weight)
{
    int f = model->surrogate.feature_count++;
    model->sources[f] = (struct source){parameter, aspect};
    model->surrogate.features[f] = (struct feature){aspect == IDENTITY, weight};
}

static void choose_features(struct model *model, const struct space *space)
{
    int varying = 0;
    for (int p = 0; p < space->parameter_count; p++)
        varying += space->parameters[p].count > 1;
    double share = 0.9 / varying;
    for (int p = 0; p < space->parameter_count; p++) {
        const struct space_parameter *parameter = &space->parameters[p];
        bool is_ordered = parameter->count > 2 && datum_is_number(parameter->values[0]), has_odd = false;
        for (int level = 0; level < parameter->count; level++)
            has_odd |= is_odd_multiple(parameter->values[level]);
        if (parameter->count > 1)
            add_feature(model, p, IDENTITY, share * (is_ordered ? 0.15 : 0.7));
        if (is_ordered)
            add_feature(model, p, SIZE, share);
        if (is_ordered && has_odd)
            add_feature(model, p, ODDNESS, share * 0.6);
    }
}

static double value_at_rank(const struct space_parameter *parameter, int rank)
{
    struct datum value = parameter->values[parameter->by_rank[rank]];
    return datum_is_number(value) ? datum_number(value) : 0;
}

/* From 0 to 1, by rank, and where the values are positive half by logarithm. */
static float size_of(const struct space_parameter *parameter, int level)
{
    int rank = parameter->ranks[level], last = parameter->count - 1;
    double low = value_at_rank(parameter, 0), high = value_at_rank(parameter, last);
    double place = (double)rank / last;
    if (low > 0 && high > low)
        place = (place + log(value_at_rank(parameter, rank) / low) / log(high / low)) / 2;
    return (float)place;
}

static void describe(const struct model *model, const struct space *space, int64_t point, float *input)
{
    int levels[VALUES_MAX];
    space_levels(space, point, levels);
    for (int f = 0; f < model->surrogate.feature_count; f++) {
        const struct space_parameter *parameter = &space->parameters[model->sources[f].parameter];
        int level = levels[model->sources[f].parameter];
        enum aspect aspect = model->sources[f].aspect;
        input[f] = aspect == IDENTITY ? (float)level
                   : aspect == SIZE   ? size_of(parameter, level)
                                      : (float)is_odd_multiple(parameter->values[level]);
    }
}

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

/* A score depends only on a point's rank, so neither the scale of the costs nor a few very slow points
 * matter. The logarithm spreads the best ones apart. Failures share the last rank. */
static double score_of(const struct observation *examples, int count, double cost)
{
    int rank = 0;
    for (int i = 0; i < count; i++)
        rank += examples[i].cost < cost;
    return -log(rank + 6);
}

static void train(struct model *model, const struct search *search)
{
    struct surrogate *surrogate = &model->surrogate;
    struct observation examples[SURROGATE_POINTS_MAX];
    int count = surrogate->count = choose_examples(search, examples);
    for (int i = 0; i < count; i++) {
        float input[FEATURES_MAX];
        describe(model, search->space, examples[i].point, input);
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
    describe(model, search->space, point, input);
    struct prediction prediction = surrogate_predict(&model->surrogate, input);
    double z = (prediction.mean - model->best_score) / prediction.deviation;
    double promise = prediction.deviation * (z * erfc(-z / M_SQRT2) / 2 + exp(-z * z / 2) / sqrt(2 * M_PI));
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
    if (model->surrogate.feature_count == 0)
        choose_features(model, search->space);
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
    for (int i = 0; i < DRAWS; i++) {
        consider(model, search, random_below(&search->random, search->space->count));
        consider(model, search, search_mutate(search, leaders[pick(search, leader_count)].point));
    }
    for (int i = 0; i < 2 * DRAWS && search->queue_count > 0; i++)
        consider(model, search, search_mutate(search, search->queue[pick(search, search->queue_count)]));
}

const struct strategy model_strategy = {"model", sizeof(struct model), plan};
