/* The statistics of timing samples. */
#include "harness/base/random.h"
#include "harness/measure/samples.h"
#include "tests/unit/testing.h"

static void the_interval_has_the_tabulated_ranks(void **state)
{
    (void)state;
    struct samples samples = {.count = 20};
    for (int i = 0; i < samples.count; i++)
        samples.ms[i] = i * 7 % 20 + 1;
    struct summary summary = samples_summarise(&samples);
    assert_true(summary.median_ms == 10.5 && summary.low_ms == 6 && summary.high_ms == 15);
}

static void the_interval_covers_the_true_median(void **state)
{
    (void)state;
    struct random random = {.key = 1};
    int covered = 0;
    for (int trial = 0; trial < 2000; trial++) {
        struct samples samples = {.count = 6 + (int)random_below(&random, SAMPLES_MAX - 5)};
        for (int i = 0; i < samples.count; i++)
            samples.ms[i] =
                1e6 / (double)(1 + random_below(&random, 1000000)); /* long-tailed; the median is 2 */
        struct summary summary = samples_summarise(&samples);
        covered += summary.low_ms <= 2 && 2 <= summary.high_ms;
    }
    assert_in_range(covered, 1890, 1970);
}

static void an_outlier_does_not_keep_sampling_going(void **state)
{
    (void)state;
    struct samples samples = {.count = 15};
    for (int i = 0; i < samples.count; i++)
        samples.ms[i] = i == 3 ? 50 : 1 + i * 1e-4;
    assert_true(samples_are_tight(&samples));
    for (int i = 0; i < samples.count; i++)
        samples.ms[i] = 1 + i * 1e-2;
    assert_false(samples_are_tight(&samples));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_has_the_tabulated_ranks),
        cmocka_unit_test(the_interval_covers_the_true_median),
        cmocka_unit_test(an_outlier_does_not_keep_sampling_going),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
