#include <math.h>

#include "harness/search/search.h"
#include "harness/spec/elements.h"
#include "tests/unit/testing.h"

static const struct strategy *const STRATEGIES[] = {&model_strategy, &exhaustive_strategy, &random_strategy,
                                                    &genetic_strategy, &local_strategy};

/* x, y and z each take the values 1 to `side`. */
static void make_cube(struct space *space, int side, const char *condition)
{
    static const char *const names[] = {"x", "y", "z"};
    struct datum values[32];
    struct error error;
    int culprit;
    *space = (struct space){0};
    for (int i = 0; i < side; i++)
        values[i] = datum_integer(i + 1);
    for (size_t p = 0; p < COUNT_OF(names); p++)
        require(space_add_parameter(space, names[p], values, (size_t)side, &error));
    struct expression *expression = expression_parse(condition, names, COUNT_OF(names), &error);
    require(expression && space_enumerate(space, &expression, 1, &culprit, &error));
    expression_destroy(expression);
}

typedef double cost_function(const int levels[VALUES_MAX]);

static double bowl(const int levels[VALUES_MAX])
{
    return 1 + pow(levels[0] - 13, 2) + 3 * pow(levels[1] - 4, 2) + abs(levels[2] - 17);
}

static double never_valid(const int levels[VALUES_MAX])
{
    return (const double[]){NAN, 0, -1, INFINITY}[(levels[0] + levels[1] + levels[2]) % 4];
}

static double seldom_valid(const int levels[VALUES_MAX])
{
    return levels[2] == 1 ? 7 : never_valid(levels);
}

/* Up to `lag` points are out at once, as under MPI. The caller destroys the search. */
static struct search *run(const struct space *space, const struct strategy *strategy, uint64_t seed,
                          int budget, int lag, cost_function *cost)
{
    struct error error;
    struct search *search = search_create(space, strategy, seed, &error);
    int64_t points[512], taken = 0;
    require(search);
    for (int64_t told = 0;; told++) {
        while (taken < budget && taken < told + lag && (points[taken] = search_next(search)) != NO_POINT)
            taken++;
        if (told == taken)
            return search;
        int levels[VALUES_MAX];
        space_levels(space, points[told], levels);
        require(search_tell(search, points[told], cost(levels), &error));
    }
}

static void each_allowed_point_comes_once_whatever_the_budget(void **state)
{
    static const struct {
        int side, count;
        const char *condition;
    } cases[] = {{1, 1, "True"}, {3, 0, "False"}, {9, 9, "x == y == z"}, {6, 35, "x <= y < z"}};
    cost_function *const costs[] = {bowl, never_valid, seldom_valid};
    (void)state;
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        struct space space;
        make_cube(&space, cases[c].side, cases[c].condition);
        assert_int_equal(space.count, cases[c].count);
        for (size_t i = 0; i < COUNT_OF(STRATEGIES) * COUNT_OF(costs); i++) {
            cost_function *cost = costs[i % COUNT_OF(costs)];
            struct search *search = run(&space, STRATEGIES[i / COUNT_OF(costs)], i, 500, i % 2 ? 1 : 8, cost);
            uint64_t seen = 0;
            for (int64_t n = 0; n < search->observation_count; n++)
                seen |= 1ull << search->observations[n].point;
            assert_int_equal(search->observation_count, space.count);
            assert_int_equal(seen, (1ull << space.count) - 1);
            assert_true(cost == never_valid ? search->best.point == NO_POINT : search->best.cost >= 1);
            search_destroy(search);
        }
        space_release(&space);
    }
}

static void the_seed_decides_the_order(void **state)
{
    struct space space;
    (void)state;
    make_cube(&space, 20, "x != y");
    for (size_t s = 0; s < COUNT_OF(STRATEGIES); s++) {
        struct search *a = run(&space, STRATEGIES[s], 7, 25, 1, bowl),
                      *b = run(&space, STRATEGIES[s], 7, 25, 1, bowl),
                      *other = run(&space, STRATEGIES[s], 8, 25, 1, bowl);
        assert_memory_equal(a->observations, b->observations, 25 * sizeof *a->observations);
        assert_true((a->observations->point == other->observations->point) ==
                    (STRATEGIES[s] == &exhaustive_strategy));
        search_destroy(a);
        search_destroy(b);
        search_destroy(other);
    }
    space_release(&space);
}

/* A random search of 8,000 points would need some 2,700 for this. */
static void the_guided_strategies_find_the_bottom_of_a_bowl(void **state)
{
    static const struct {
        const struct strategy *strategy;
        int budget;
    } cases[] = {{&model_strategy, 170}, {&genetic_strategy, 400}, {&local_strategy, 400}};
    struct space space;
    (void)state;
    make_cube(&space, 20, "True");
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        struct search *search = run(&space, cases[c].strategy, 1, cases[c].budget, 1, bowl);
        assert_true(search->best.cost == 1);
        search_destroy(search);
    }
    space_release(&space);
}

static void comparisons_reject_nan_and_keep_to_their_method(void **state)
{
    const struct element_type floats = {'f', 4, 1}, halves = {'f', 2, 1}, longs = {'i', 8, 1};
    const float expected[] = {100, 1, INFINITY}, near[] = {101, 1.5f, INFINITY};
    const struct tolerance loose = {.absolute = 1e30, .relative = 1};
    struct error error;
    (void)state;
    assert_false(elements_compare(floats, (float[]){NAN, 1}, expected, 2, loose, &error));
    assert_false(elements_compare(floats, (float[]){100, 1, 5}, expected, 3, loose, &error));
    assert_true(elements_compare(floats, near, expected, 3, (struct tolerance){.absolute = 1}, &error));
    assert_false(elements_compare(floats, near, expected, 3,
                                  (struct tolerance){.absolute = 1, .is_summed = true}, &error));
    assert_false(elements_compare(floats, near, expected, 3, (struct tolerance){.relative = 0.1}, &error));
    assert_string_equal(error.message, "element 1: got 1.5, expected 1");
    assert_false(elements_compare(longs, &(int64_t){INT64_MAX}, &(int64_t){INT64_MAX - 1}, 1,
                                  element_usual_tolerance(longs), &error));
    for (uint16_t bits = 0, again = 0; bits < 0x7C00; bits++) {
        assert_true(element_write(halves, &again, 0, element_read(halves, &bits, 0)));
        assert_int_equal(again, bits);
    }
    assert_true(element_read(halves, &(uint16_t){0xC100}, 0).real == -2.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_allowed_point_comes_once_whatever_the_budget),
                                       cmocka_unit_test(the_seed_decides_the_order),
                                       cmocka_unit_test(the_guided_strategies_find_the_bottom_of_a_bowl),
                                       cmocka_unit_test(comparisons_reject_nan_and_keep_to_their_method)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
