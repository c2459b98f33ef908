/* The right answers of scan, compaction and sort, and the checks that use them. */
#include <string.h>

#include "harness/base/random.h"
#include "harness/workloads/primitives.h"
#include "reference/integers.h"
#include "reference/primitives.h"
#include "tests/unit/testing.h"

enum { LONGEST = 100000 };

static int32_t input[LONGEST], output[LONGEST], spare[LONGEST];

static int compare_keys(const void *a, const void *b)
{
    int32_t first = *(const int32_t *)a, second = *(const int32_t *)b;
    return (first > second) - (first < second);
}

static void a_scan_is_exclusive_and_wraps(void **state)
{
    (void)state;
    const int32_t values[] = {3, INT32_MAX, -2, -1, 7}, sums[] = {0, 3, INT32_MIN + 2, INT32_MIN, INT32_MAX};
    scan_reference(values, output, COUNT_OF(values));
    assert_memory_equal(output, sums, sizeof sums);
}

static void compaction_keeps_the_order(void **state)
{
    (void)state;
    const int32_t values[] = {0, 5, 0, 0, INT32_MIN, -1, 5, 0}, kept[] = {5, INT32_MIN, -1, 5};
    assert_int_equal(compact_reference(values, output, COUNT_OF(values)), COUNT_OF(kept));
    assert_memory_equal(output, kept, sizeof kept);
}

/* The caller frees its `expected`. */
static struct problem pose(const struct workload *workload, const char *pattern, int64_t length)
{
    struct problem problem = {.workload = workload,
                              .shape = {1, {{.name = "size", .number = length}}},
                              .pattern = pattern,
                              .seed = (uint64_t)length,
                              .inputs = {input}};
    struct error error;
    require(workload->measure(&problem.shape, &problem.footprint, &error));
    workload->generate(&problem);
    require(workload->expect(&problem, &error));
    return problem;
}

static void both_right_sorts_agree_with_qsort(void **state)
{
    (void)state;
    struct random random = {.key = 7};
    for (const char *const *pattern = sort_workload.patterns; *pattern; pattern++)
        for (int64_t bound = 1; bound <= LONGEST; bound *= 10) {
            int64_t length = bound - 1 - random_below(&random, bound / 4 + 1);
            struct problem problem = pose(&sort_workload, *pattern, length);
            sort_reference(input, output, spare, length);
            qsort(input, (size_t)length, sizeof *input, compare_keys);
            assert_memory_equal(output, input, (size_t)length * sizeof *input);
            assert_memory_equal(problem.expected, input, (size_t)length * sizeof *input);
            free(problem.expected);
        }
}

static void patterns_are_what_they_say(void **state)
{
    (void)state;
    integers_generate("sorted", 1, input, LONGEST);
    integers_generate("reversed", 1, spare, LONGEST);
    for (int i = 1; i < LONGEST; i++)
        assert_true(input[i - 1] < input[i] && spare[LONGEST - 1 - i] == input[i]);
    assert_true(input[0] == INT32_MIN && input[LONGEST - 1] > INT32_MAX - LONGEST);
    integers_generate("holes", 1, input, LONGEST);
    assert_in_range(compact_reference(input, output, LONGEST), 74000, 76000);
    integers_generate("zero", 1, input, LONGEST);
    assert_int_equal(compact_reference(input, output, LONGEST), 0);
    integers_generate("extreme", 1, input, LONGEST);
    sort_reference(input, output, spare, LONGEST);
    assert_true(output[0] == INT32_MIN && output[LONGEST - 1] == INT32_MAX);
}

static void a_check_finds_any_wrong_element(void **state)
{
    (void)state;
    enum { LENGTH = 300 };
    struct error error;
    struct problem problem = pose(&scan_workload, "noise", LENGTH);
    scan_reference(input, output, LENGTH);
    for (int i = 0; i < LENGTH; i++) {
        assert_true(scan_workload.check(&problem, (void *[]){output}, &error));
        output[i] ^= 1;
        assert_false(scan_workload.check(&problem, (void *[]){output}, &error));
        output[i] ^= 1;
    }
    assert_int_equal(error.kind, ERROR_WRONG);
    assert_non_null(strstr(error.message, "element 299"));
    free(problem.expected);
}

static void compaction_is_checked_for_its_count_and_values(void **state)
{
    (void)state;
    struct error error;
    struct problem problem = pose(&compact_workload, "holes", 1000);
    int64_t count = compact_reference(input, output, 1000), too_few = count - 1;
    assert_true(compact_workload.check(&problem, (void *[]){output, &count}, &error));
    assert_false(compact_workload.check(&problem, (void *[]){output, &too_few}, &error));
    output[count - 1] ^= 1;
    assert_false(compact_workload.check(&problem, (void *[]){output, &count}, &error));
    free(problem.expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scan_is_exclusive_and_wraps),
        cmocka_unit_test(compaction_keeps_the_order),
        cmocka_unit_test(both_right_sorts_agree_with_qsort),
        cmocka_unit_test(patterns_are_what_they_say),
        cmocka_unit_test(a_check_finds_any_wrong_element),
        cmocka_unit_test(compaction_is_checked_for_its_count_and_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
