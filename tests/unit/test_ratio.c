/* The statistics of comparisons, on simulated times. */
#include <math.h>

#include "harness/base/random.h"
#include "harness/measure/samples.h"
#include "harness/store/ratio.h"
#include "tests/unit/testing.h"

static double uniform(struct random *random)
{
    return ((double)random_below(random, 1 << 30) + 0.5) / (1 << 30);
}

static double noise(struct random *random, double deviation)
{
    double radius = sqrt(-2 * log(uniform(random)));
    return exp(deviation * radius * cos(2 * M_PI * uniform(random)));
}

static bool covers(struct ratio ratio, double truth)
{
    return ratio.low <= truth && truth <= ratio.high;
}

static void each_verdict_has_its_region(void **state)
{
    (void)state;
    assert_int_equal(ratio_verdict((struct ratio){1.10, 1.01, 1.20}, 0.05), VERDICT_SLOWER);
    assert_int_equal(ratio_verdict((struct ratio){0.90, 0.80, 0.99}, 0.05), VERDICT_FASTER);
    assert_int_equal(ratio_verdict((struct ratio){1.03, 1.02, 1.04}, 0.05), VERDICT_SAME);
    assert_int_equal(ratio_verdict((struct ratio){1.10, 0.99, 1.20}, 0.05), VERDICT_UNCLEAR);
    assert_int_equal(ratio_verdict((struct ratio){1.00, 0.90, 1.10}, 0.05), VERDICT_UNCLEAR);
    assert_int_equal(ratio_verdict((struct ratio){9.00, NAN, NAN}, 0.05), VERDICT_UNCLEAR);
}

static void the_median_has_the_tabulated_ranks(void **state)
{
    (void)state;
    double values[PAIRS_MAX];
    for (int i = 0; i < PAIRS_MAX; i++)
        values[i] = i + 1;
    assert_true(isnan(median_of(values, 5).low));
    assert_true(median_of(values, 6).low == 1 && median_of(values, 20).low == 6 &&
                median_of(values, 100).high == 61);
    assert_in_range((int)median_of(values, PAIRS_MAX).low, 979, 981);
}

/* The machine's speed wanders by far more than the difference, and one run in ten is interrupted. */
static void pairs_cancel_drift(void **state)
{
    (void)state;
    struct random random = {.key = 1};
    int covered = 0, caught = 0;
    for (int trial = 0; trial < 400; trial++) {
        double ms[2][128], speed = 1;
        for (int round = 0; round < 128; round++) {
            speed *= noise(&random, 0.1);
            for (int side = 0; side < 2; side++)
                ms[side][round] =
                    speed * (side ? 1.15 : 1) * noise(&random, 0.1) * (random_below(&random, 10) ? 1 : 5);
        }
        struct ratio ratio = ratio_of_pairs(ms[0], ms[1], 128);
        covered += covers(ratio, 1.15);
        caught += ratio_verdict(ratio, 0.05) == VERDICT_SLOWER;
    }
    assert_in_range(covered, 372, 398);
    assert_in_range(caught, 396, 400);
}

static int count_covered(int repeats, int sample_count, double drift)
{
    struct random random = {.key = 2};
    int covered = 0;
    for (int trial = 0; trial < 1000; trial++) {
        struct estimate estimates[2] = {0};
        for (int i = 0; i < 2 * repeats; i++) {
            struct samples samples = {.count = sample_count};
            double ms = (i % 2 ? 1.15 : 1) * noise(&random, drift);
            for (int s = 0; s < sample_count; s++)
                samples.ms[s] = ms * noise(&random, 0.05);
            struct summary summary = samples_summarise(&samples);
            estimate_add(&estimates[i % 2], summary.median_ms, summary.low_ms, summary.high_ms, sample_count);
        }
        covered += covers(ratio_of_estimates(&estimates[0], &estimates[1]), 1.15);
    }
    return covered;
}

static void single_measurements_cover_their_own_noise(void **state)
{
    (void)state;
    static const int counts[] = {2, 3, 4, 5, 6, 8, 12, 30, 100};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        assert_in_range(count_covered(1, counts[i], 0), 935, 999);
}

static void repeats_cover_drift(void **state)
{
    (void)state;
    for (int repeats = 2; repeats <= 8; repeats += 3)
        assert_in_range(count_covered(repeats, 20, 0.1), 930, repeats == 2 ? 990 : 975);
}

static void quiet_repeats_do_not_vouch_for_noisy_ones(void **state)
{
    (void)state;
    static const int counts[][2] = {{8, 2}, {8, 3}, {8, 5}, {4, 4}, {8, 8}, {3, 8}};
    struct random random = {.key = 3};
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        int covered = 0;
        for (int trial = 0; trial < 4000; trial++) {
            struct estimate estimates[2] = {0};
            for (int side = 0; side < 2; side++)
                for (int i = 0; i < counts[c][side]; i++)
                    estimate_add(&estimates[side], noise(&random, side ? 0.1 : 0.01), NAN, NAN, 0);
            covered += covers(ratio_of_estimates(&estimates[0], &estimates[1]), 1);
        }
        assert_in_range(covered, 3750, 3920);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_verdict_has_its_region),
        cmocka_unit_test(the_median_has_the_tabulated_ranks),
        cmocka_unit_test(pairs_cancel_drift),
        cmocka_unit_test(single_measurements_cover_their_own_noise),
        cmocka_unit_test(repeats_cover_drift),
        cmocka_unit_test(quiet_repeats_do_not_vouch_for_noisy_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
