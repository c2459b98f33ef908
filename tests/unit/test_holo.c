/* The projector: its reference, its check, and the Monte Carlo estimator. */
#include <math.h>
#include <omp.h>
#include <string.h>

#include "harness/apps/holo/estimator.h"
#include "harness/workloads/holo.h"
#include "tests/unit/testing.h"

#define INLINE static inline
#include "kernels/holo/half_turn.h"

enum { SOURCES = 4099, TARGETS = 32 };

static struct source sources[SOURCES];
static struct position targets[TARGETS];
static struct phasor exact[TARGETS], field[TARGETS];
static const struct holo_input input = {sources, targets, SOURCES, TARGETS};
static struct problem problem = {.pattern = "cloud", .seed = 1, .inputs = {sources, targets}};
static struct summer summer;

static void sum_exactly(void)
{
    for (int m = 0; m < TARGETS; m++)
        exact[m] = holo_reference(&input, m);
}

static int generate(void **state)
{
    (void)state;
    problem.shape = holo_shape_of(SOURCES, TARGETS, false);
    holo_workload.generate(&problem);
    sum_exactly();
    return 0;
}

/* Sources whose waves reach the targets nearly in step, but from a ramp of amplitudes along x. */
static int generate_focus(void **state)
{
    generate(state);
    for (int m = 0; m < TARGETS; m++)
        targets[m] = (struct position){m * 1e-6, 0, 0};
    for (int n = 0; n < SOURCES; n++) {
        struct position *at = &sources[n].at;
        at->y = 0, at->z = 0.35;
        sources[n].amplitude = 1 + at->x * 2e3;
        sources[n].phase = -2 * HOLO_PI * remainder(hypot(at->x, at->z) / HOLO_WAVELENGTH, 1);
    }
    sum_exactly();
    return 0;
}

static int start(void **state)
{
    (void)state;
    omp_set_num_threads(1); /* thousands of tiny sums */
    struct error error;
    struct choice_request request = {.workload = &holo_workload,
                                     .shape = holo_shape_of(SOURCES, TARGETS, false),
                                     .variant = "cpu",
                                     .db_path = "/nonexistent/log.db"};
    return choose_point(&request, &summer.choice, &error) ? 0 : -1;
}

static int stop(void **state)
{
    (void)state;
    summer_release(&summer);
    return 0;
}

static double relative_rms(const struct phasor *got)
{
    double wrong = 0, power = 0;
    for (int m = 0; m < TARGETS; m++) {
        wrong += pow(got[m].re - exact[m].re, 2) + pow(got[m].im - exact[m].im, 2);
        power += pow(exact[m].re, 2) + pow(exact[m].im, 2);
    }
    return sqrt(wrong / power);
}

static struct estimate estimate_with(struct sampling sampling)
{
    struct estimate estimate;
    struct error error;
    require(estimator_run(&summer, &input, sampling, NULL, (struct watcher){0}, field, &estimate, &error));
    return estimate;
}

static double error_over_seeds(int64_t budget, int seeds)
{
    double sum = 0;
    for (int seed = 0; seed < seeds; seed++) {
        assert_false(estimate_with((struct sampling){.budget = budget, .seed = (uint64_t)seed}).is_exact);
        sum += pow(relative_rms(field), 2);
    }
    return sqrt(sum / seeds);
}

static void a_quarter_wave_turns_the_phase_by_a_right_angle(void **state)
{
    (void)state;
    double distance = 1000.25 * HOLO_WAVELENGTH;
    struct source source = {{0, 0, distance}, 3, 0};
    struct phasor got = holo_reference(&(struct holo_input){&source, &(struct position){0, 0, 0}, 1, 1}, 0);
    assert_true(fabs(got.re * distance) < 1e-10 && fabs(got.im * distance - 3) < 1e-10);
}

static void the_polynomials_are_as_good_as_they_say(void **state)
{
    (void)state;
    for (int i = -5000; i <= 5000; i++) {
        struct phasor got = half_turn(i * 1e-4);
        assert_true(hypot(got.re - cos(HOLO_PI * i * 1e-4), got.im - sin(HOLO_PI * i * 1e-4)) < 3e-11);
    }
}

static void the_check_finds_small_errors_nans_and_unwritten_targets(void **state)
{
    (void)state;
    struct error error;
    require(holo_workload.expect(&problem, &error));
    memcpy(field, exact, sizeof field);
    assert_true(holo_workload.check(&problem, (void *[]){field}, &error));
    field[7].im += 1e-6 * hypot(exact[7].re, exact[7].im);
    assert_false(holo_workload.check(&problem, (void *[]){field}, &error));
    problem.shape = holo_shape_of(SOURCES, TARGETS, true);
    assert_true(holo_workload.check(&problem, (void *[]){field}, &error));
    double relative = holo_workload.relative_error(&problem, (void *[]){field});
    assert_true(relative > 1e-8 && relative < 1.001e-6);
    ((struct holo_sample *)problem.expected)->count = 1;
    field[7].im = NAN;
    assert_false(holo_workload.check(&problem, (void *[]){field}, &error));
    memset(&field[7], 0xA5, sizeof field[7]);
    assert_false(holo_workload.check(&problem, (void *[]){field}, &error));
    free(problem.expected);
}

/* With a bias, the mean of many estimates would stop short of the exact field. */
static void the_estimate_is_unbiased(void **state)
{
    (void)state;
    enum { SEEDS = 400 };
    struct phasor mean[TARGETS] = {0};
    double variance = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        estimate_with((struct sampling){.budget = 48, .seed = (uint64_t)seed});
        variance += pow(relative_rms(field), 2) / SEEDS;
        for (int m = 0; m < TARGETS; m++)
            mean[m] = (struct phasor){mean[m].re + field[m].re / SEEDS, mean[m].im + field[m].im / SEEDS};
    }
    assert_true(variance > 1e-4);
    assert_true(relative_rms(mean) < 3 * sqrt(variance / SEEDS));
}

static void the_error_falls_as_one_over_the_root_of_the_samples(void **state)
{
    (void)state;
    double first = error_over_seeds(32, 24);
    for (int64_t factor = 2; factor <= 8; factor *= 2)
        assert_true(fabs(error_over_seeds(32 * factor * factor, 24) * (double)factor / first - 1) < 0.2);
}

/* Unstratified, the error would be the amplitudes' relative spread, 1 / sqrt(3), over the root of the
 * samples. */
static void strata_beat_plain_sampling_on_a_smooth_sum(void **state)
{
    (void)state;
    assert_true(error_over_seeds(1024, 8) < 0.1 / sqrt(3 * 1024));
}

static void a_seed_repeats_and_a_full_budget_is_exact(void **state)
{
    (void)state;
    struct phasor first[TARGETS];
    struct estimate estimate = estimate_with((struct sampling){.budget = 100, .seed = 3});
    assert_in_range(estimate.rounds[estimate.round_count - 1].samples, 85, 100);
    memcpy(first, field, sizeof first);
    estimate_with((struct sampling){.budget = 100, .seed = 3});
    assert_memory_equal(first, field, sizeof first);
    estimate_with((struct sampling){.budget = 100, .seed = 4});
    assert_memory_not_equal(first, field, sizeof first);
    assert_true(estimate_with((struct sampling){.budget = SOURCES}).is_exact);
    assert_true(relative_rms(field) < 1e-8);
}

static void an_error_target_stops_early_or_gives_way_to_the_full_sum(void **state)
{
    (void)state;
    double sum = 0, target = 4e-4;
    for (uint64_t seed = 0; seed < 20; seed++) {
        struct estimate estimate = estimate_with((struct sampling){.error_target = target, .seed = seed});
        assert_false(estimate.is_exact);
        assert_true(estimate.rounds[estimate.round_count - 1].standard_error <= target);
        assert_true(estimate.rounds[estimate.round_count - 1].samples < SOURCES / 2);
        sum += pow(relative_rms(field), 2);
    }
    assert_true(sqrt(sum / 20) < 1.5 * target);
    assert_true(estimate_with((struct sampling){.error_target = 1e-7}).is_exact);
    assert_true(relative_rms(field) < 1e-8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quarter_wave_turns_the_phase_by_a_right_angle),
        cmocka_unit_test(the_polynomials_are_as_good_as_they_say),
        cmocka_unit_test_setup(the_check_finds_small_errors_nans_and_unwritten_targets, generate),
        cmocka_unit_test_setup(the_estimate_is_unbiased, generate_focus),
        cmocka_unit_test_setup(the_error_falls_as_one_over_the_root_of_the_samples, generate),
        cmocka_unit_test_setup(strata_beat_plain_sampling_on_a_smooth_sum, generate_focus),
        cmocka_unit_test_setup(a_seed_repeats_and_a_full_budget_is_exact, generate),
        cmocka_unit_test_setup(an_error_target_stops_early_or_gives_way_to_the_full_sum, generate_focus),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
