/* Bayesian optimisation that does not wait for compilers. Points from which the surrogate expects much
 * improvement are nominated, which puts them in the queue to be compiled. The next point is the most
 * promising nominee among those that have had time for that. Time is counted in choices, so the order depends
 * on nothing but the seed and the costs. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/search/search.h"
#include "harness/search/traits.h"

enum { FIRST_POINTS = 4, FIRST_NOMINEES = 16, FIRST_DRAWS = 16, NOMINEES_MAX = 32, EXPECTED = 8 };
enum { SHORTLIST = 32, LEADERS = 8, SEEN_SLOTS = 4096 };

/* A point of usual bulk gets LEAD choices to compile. One that has had none loses e^-HASTE of its promise. */
static const double LEAD = 7, HASTE = 10, FIRST_HEAD_START = 3;

/* Large points tend to be slow to compile, so each unit of traits_extent divides the promise by e^THRIFT.
 * Nominees are compiled in the order in which they would be chosen HORIZON choices from now. */
static const double THRIFT = 0.4, HORIZON = 4;

/* A surrogate fitted to a few points is too sure of itself, so its doubt is scaled up. Where it is in doubt,
 * each value that is not a power of two costs a point this share of that doubt. */
static const double DOUBT = 1.8, ODD_PENALTY = 0.15;

/* The first nominees are spread out: each is crowded by another as e^(-SPACING * distance), and
 * e^ODD_CROWDING times as much for each value that is not a power of two. */
static const double SPACING = 5, ODD_CROWDING = 0.4;

struct candidate {
    int64_t point;
    double promise;
    double since, bulk; /* of a nominee: the choice at which it was nominated, and traits_bulk */
};

struct model {
    struct surrogate surrogate;
    struct traits traits;
    double best_score;
    int nominee_count, listed_count;
    struct candidate nominees[NOMINEES_MAX + 1];
    struct candidate shortlist[SHORTLIST]; /* the most promising of the others, in order */
    int64_t seen[SEEN_SLOTS];              /* points considered for this choice, plus 1 */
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
    return 3 * share * share - log(rank + 6);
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

/* The expected improvement, for the cost. */
static double promise_of(const struct model *model, const struct search *search, int64_t point)
{
    float input[FEATURES_MAX];
    int odd_count = traits_describe(&model->traits, search->space, point, input);
    struct prediction prediction = surrogate_predict(&model->surrogate, input);
    double doubt = DOUBT * prediction.deviation;
    double z = (prediction.mean - model->best_score) / doubt - ODD_PENALTY * odd_count;
    double improvement = doubt * (z * erfc(-z / M_SQRT2) / 2 + exp(-z * z / 2) / sqrt(2 * M_PI));
    return improvement * exp(-THRIFT * traits_extent(&model->traits, search->space, point));
}

/* Keeps a list in order, with the earlier of two equals first. Beyond `room`, the last drops out. */
static void insert(struct candidate *list, int *count, int room, struct candidate candidate)
{
    if (*count == room && !(candidate.promise > list[room - 1].promise))
        return;
    int place = *count < room ? (*count)++ : room - 1;
    for (; place > 0 && candidate.promise > list[place - 1].promise; place--)
        list[place] = list[place - 1];
    list[place] = candidate;
}

/* Puts a list in order of today's promise, without the points that have been taken. */
static void weigh(const struct model *model, const struct search *search, struct candidate *list, int *count)
{
    int old_count = *count;
    *count = 0;
    for (int i = 0; i < old_count; i++) {
        struct candidate candidate = list[i];
        if (search->is_taken[candidate.point])
            continue;
        if (model->surrogate.count > 0)
            candidate.promise = promise_of(model, search, candidate.point);
        insert(list, count, old_count, candidate);
    }
}

static void consider(struct model *model, const struct search *search, int64_t point)
{
    if (point == NO_POINT || search->is_taken[point] || model->seen[point % SEEN_SLOTS] == point + 1)
        return;
    model->seen[point % SEEN_SLOTS] = point + 1;
    for (int i = 0; i < model->nominee_count + model->listed_count; i++)
        if (point ==
            (i < model->nominee_count ? model->nominees[i] : model->shortlist[i - model->nominee_count])
                .point)
            return;
    insert(model->shortlist, &model->listed_count, SHORTLIST,
           (struct candidate){.point = point, .promise = promise_of(model, search, point)});
}

/* From 0 to count - 1, more often low. */
static int64_t pick(struct search *search, int64_t count)
{
    return min_i64(random_below(&search->random, count), random_below(&search->random, count));
}

/* It weighs a few hundred points, however large the space: the last shortlist, random points, neighbours of
 * the best so far, and neighbours of the most promising of all those. */
static void renew_shortlist(struct model *model, struct search *search)
{
    memset(model->seen, 0, sizeof model->seen);
    weigh(model, search, model->shortlist, &model->listed_count);
    struct observation leaders[LEADERS];
    int leader_count = search_leaders(search, 0, leaders, LEADERS);
    int draws = model->surrogate.count < 64 ? 160 : 80; /* predictions grow dearer with each example */
    for (int i = 0; i < draws; i++) {
        consider(model, search, random_below(&search->random, search->space->count));
        consider(model, search, search_mutate(search, leaders[pick(search, leader_count)].point));
    }
    for (int i = 0; i < 2 * draws && model->listed_count > 0; i++) {
        int64_t parent = model->shortlist[pick(search, min_i64(model->listed_count, SHORTLIST / 2))].point;
        consider(model, search, search_mutate(search, parent));
    }
}

/* Moves the head of the shortlist to the nominees. */
static void nominate(struct model *model, const struct search *search, int room)
{
    if (model->listed_count == 0)
        return;
    struct candidate head = model->shortlist[0];
    head.since = (double)search->taken_count;
    head.bulk = traits_bulk(&model->traits, search->space, head.point);
    memmove(model->shortlist, model->shortlist + 1, (size_t)--model->listed_count * sizeof head);
    insert(model->nominees, &model->nominee_count, room, head);
}

static double crowding_of(const struct model *model, const struct search *search, int64_t point)
{
    float input[FEATURES_MAX], other[FEATURES_MAX];
    int odd_count = traits_describe(&model->traits, search->space, point, input);
    double crowding = 1e-9;
    for (int i = 0; i < search->queue_count; i++) {
        traits_describe(&model->traits, search->space, search->queue[i], other);
        crowding += exp(-SPACING * surrogate_usual_distance(&model->surrogate, input, other));
    }
    return crowding * exp(ODD_CROWDING * odd_count);
}

/* Queues the one of a few random points that the queue crowds least. */
static void enqueue_apart(const struct model *model, struct search *search)
{
    int64_t best = NO_POINT;
    double least = INFINITY;
    for (int i = 0; i < FIRST_DRAWS; i++) {
        int64_t point = random_below(&search->random, search->space->count);
        double crowding = crowding_of(model, search, point);
        if (crowding < least) {
            least = crowding;
            best = point;
        }
    }
    search_enqueue(search, best);
}

/* The least bulky come first, so that there is soon something to learn from. */
static void nominate_blindly(struct model *model, struct search *search)
{
    for (int i = search->queue_count; i < FIRST_NOMINEES; i++)
        enqueue_apart(model, search);
    search_enqueue_random(search, FIRST_NOMINEES);
    for (int i = 0; i < search->queue_count; i++) {
        double bulk = traits_bulk(&model->traits, search->space, search->queue[i]);
        insert(model->nominees, &model->nominee_count, NOMINEES_MAX,
               (struct candidate){search->queue[i], -bulk, (double)search->taken_count - FIRST_HEAD_START,
                                  bulk});
    }
}

/* Queues the `room` nominees that will have the most promise so many choices from now. */
static void enqueue_nominees(const struct model *model, struct search *search, double choices, int room)
{
    struct candidate order[NOMINEES_MAX + 1];
    int count = 0;
    for (int i = 0; i < model->nominee_count; i++) {
        struct candidate nominee = model->nominees[i];
        double age = (double)search->taken_count + choices - nominee.since;
        nominee.promise *= exp(-HASTE * fmax(1 - age / (LEAD * nominee.bulk), 0));
        insert(order, &count, room, nominee);
    }
    for (int i = 0; i < count; i++)
        search_enqueue(search, order[i].point);
}

/* Further nominees are sought as if the leading ones had been measured, so that they are not all alike. */
static void nominate_others(struct model *model, const struct search *search)
{
    for (int i = 0; i < EXPECTED && i < model->nominee_count; i++) {
        float input[FEATURES_MAX];
        traits_describe(&model->traits, search->space, model->nominees[i].point, input);
        surrogate_expect(&model->surrogate, input);
    }
    weigh(model, search, model->shortlist, &model->listed_count);
    nominate(model, search, NOMINEES_MAX + 1);
}

static void plan(struct search *search)
{
    struct model *model = search->state;
    if (search->space->count == 1)
        return;
    if (model->traits.count == 0)
        traits_choose(&model->traits, search->space, &model->surrogate);
    bool is_blind = search->observation_count < FIRST_POINTS || search->best.point == NO_POINT;
    if (!is_blind)
        train(model, search);
    weigh(model, search, model->nominees, &model->nominee_count);
    if (is_blind && model->nominee_count == 0)
        nominate_blindly(model, search);
    search->queue_count = 0;
    if (!is_blind) {
        renew_shortlist(model, search);
        nominate(model, search, NOMINEES_MAX);
        enqueue_nominees(model, search, 0, 1);
        nominate_others(model, search);
    }
    enqueue_nominees(model, search, is_blind ? INFINITY : HORIZON, NOMINEES_MAX + 1);
}

const struct strategy model_strategy = {"model", sizeof(struct model), plan, .may_skip = true};
