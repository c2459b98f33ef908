/* The distance histogram: its reference, the float screen's bound, and g(r). */
#include <math.h>
#include <string.h>

#include "harness/apps/sdh/histogram.h"
#include "harness/base/random.h"
#include "kernels/sdh/host.h"
#include "kernels/sdh/screen.h"
#include "reference/sdh_brackets.h"
#include "reference/sdh_points.h"
#include "tests/unit/testing.h"

enum { MOST_POINTS = 3000, MOST_BUCKETS = 200000 };

static double points[3 * MOST_POINTS];
static int64_t expected[MOST_BUCKETS], counts[MOST_BUCKETS];

static double uniform(struct random *random)
{
    return ldexp((double)random_below(random, 1ll << 53), -53);
}

static struct sdh_input pose(int64_t size, double width, const double *box)
{
    struct sdh_input input = {.points = points, .size = size, .is_periodic = box != NULL};
    input.frame = sdh_frame_of(points, size, width, box);
    input.buckets = (int64_t)sdh_buckets_needed(&input.frame, input.is_periodic);
    require(input.buckets <= MOST_BUCKETS);
    return input;
}

static void the_classic_points_are_those_of_glibc(void **state)
{
    (void)state;
    const double draws[] = {1804289383, 846930886, 1681692777};
    sdh_classic_points(points, 1, 1);
    for (int axis = 0; axis < 3; axis++)
        assert_true(points[axis] == draws[axis] / 2147483647.0 * 23000);
    assert_true(sdh_classic_buckets(500) == 80);
}

static void an_edge_belongs_to_the_bucket_above_and_images_count(void **state)
{
    (void)state;
    const double triangle[] = {0, 0, 0, 3, 0, 0, 3, 4, 0}, box[] = {4, 5, 5};
    memcpy(points, triangle, sizeof triangle);
    struct sdh_input input = pose(3, 1, NULL);
    assert_int_equal(input.buckets, 6);
    sdh_reference(&input, counts);
    assert_memory_equal(counts, ((int64_t[]){0, 0, 0, 1, 1, 1}), 6 * sizeof *counts);
    input = pose(3, 1, box);
    sdh_reference(&input, counts);
    assert_memory_equal(counts, ((int64_t[]){0, 3, 0, 0, 0}), 5 * sizeof *counts);
}

/* The kernels' arithmetic for the first two points, or unfused, the host's. The root is off by `ulps` more
 * than rounding. */
static double float_distance(const struct sdh_input *input, bool is_fused, int ulps)
{
    const struct sdh_frame *frame = &input->frame;
    float square = is_fused ? 0x1p-100f : 0;
    for (int axis = 0; axis < 3; axis++) {
        float ends[2], period = (float)(frame->extent[axis] / frame->width);
        for (int i = 0; i < 2; i++)
            ends[i] =
                (float)((points[3 * i + axis] - frame->low[axis] - frame->extent[axis] / 2) / frame->width);
        float gap = fabsf(ends[0] - ends[1]);
        gap = input->is_periodic ? fminf(gap, period - gap) : gap;
        square = is_fused ? fmaf(gap, gap, square) : (float)((double)gap * gap) + square;
    }
    float root = (float)pow(square, is_fused ? -0.5 : 0.5);
    for (int i = 0; i < abs(ulps); i++)
        root = nextafterf(root, ulps < 0 ? 0 : INFINITY);
    return is_fused ? (double)square * root : root;
}

static double true_distance(const struct sdh_input *input)
{
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        double gap = fabs(points[axis] - points[3 + axis]);
        square += pow(input->is_periodic ? fmin(gap, input->frame.extent[axis] - gap) : gap, 2);
    }
    return sqrt(square) / input->frame.width;
}

/* Two points near corners of a box, where errors are largest, and a width that puts them near an edge. */
static struct sdh_input pose_hard_pair(struct random *random)
{
    struct sdh_input input = {.points = points, .size = 2, .is_periodic = random_below(random, 2)};
    struct sdh_frame *frame = &input.frame;
    for (int axis = 0; axis < 3; axis++) {
        frame->low[axis] = input.is_periodic ? 0 : ldexp(uniform(random), (int)random_below(random, 30));
        frame->extent[axis] = 0.1 + uniform(random);
        points[axis] = frame->low[axis] + frame->extent[axis] * pow(uniform(random), 4) * 0.999;
        points[3 + axis] = frame->low[axis] + frame->extent[axis] * (1 - pow(uniform(random), 4)) * 0.999;
    }
    frame->width = 1;
    double edge = floor(exp2(15 * uniform(random))),
           miss = ldexp(uniform(random) - 0.5, -15 - (int)random_below(random, 12));
    frame->width = true_distance(&input) / (edge * (1 + miss));
    input.buckets = (int64_t)sdh_buckets_needed(frame, input.is_periodic);
    return input;
}

static void float_stays_within_its_bound_and_decides_only_what_it_can(void **state)
{
    (void)state;
    struct random random = {.key = 8};
    int sure = 0, caught = 0;
    for (int trial = 0; trial < 300000; trial++) {
        struct sdh_input input = pose_hard_pair(&random);
        if (input.buckets > SCREEN_BUCKETS_MAX)
            continue;
        struct screen screen = screen_of(input.buckets, input.is_periodic);
        double distance = true_distance(&input);
        double rough = float_distance(&input, trial % 2, trial % 5 - 2);
        float one = (float)(1 << screen.fraction_bits);
        require(fabs(rough - distance) <= screen_error(input.buckets, input.is_periodic));
        float sum = (float)(rough + (float)((1 << 23) + screen.margin) / one);
        int64_t fixed = (int64_t)(sum * one) - (1 << 23), bucket = fixed >> screen.fraction_bits;
        bool is_sure = fixed % (int64_t)one >= 2 * (int64_t)screen.margin;
        require(bucket <= input.buckets && (!is_sure || bucket == (int64_t)distance));
        sure += is_sure;
        caught += (int64_t)rough != (int64_t)distance;
    }
    assert_in_range(sure, 10000, 290000);
    assert_in_range(caught, 10000, 290000);
}

static void the_fast_host_counts_equal_the_reference(void **state)
{
    (void)state;
    struct random random = {.key = 9};
    const double box[] = {SDH_SIDE, SDH_SIDE / 2, SDH_SIDE / 3};
    for (int trial = 0; trial < 8; trial++)
        for (const char *const *pattern = sdh_patterns; *pattern; pattern++) {
            int64_t size = 1 + random_below(&random, trial ? 300 : 1300);
            double width = 5e4 / exp2(17.5 * (trial + uniform(&random)) / 8);
            sdh_generate(points, size, *pattern, (uint64_t)trial, width);
            struct sdh_input input = pose(size, width, random_below(&random, 2) ? box : NULL);
            input.frame.first_row = random_below(&random, 1 + size / 8);
            input.frame.end_row = size - random_below(&random, 1 + size / 8);
            sdh_reference(&input, expected);
            assert_true(sdh_count_on_host(&input, counts));
            assert_memory_equal(counts, expected, (size_t)input.buckets * sizeof *counts);
            assert_true(sdh_count_by_brackets(&input, counts));
            assert_memory_equal(counts, expected, (size_t)input.buckets * sizeof *counts);
        }
}

static void uniform_points_have_a_flat_rdf_with_and_without_periods(void **state)
{
    (void)state;
    for (int is_periodic = 0; is_periodic < 2; is_periodic++) {
        sdh_classic_points(points, MOST_POINTS, 5);
        double side = is_periodic ? SDH_SIDE : 0;
        struct frame frame = {MOST_POINTS, {side, side, side}};
        struct histogram histogram = {.points = {.values = points, .frame_count = 1, .frames = &frame},
                                      .counts = counts};
        struct error error;
        assert_true(histogram_define(&histogram, 2000, false, &error));
        assert_true(sdh_count_on_host(histogram.inputs, counts));
        assert_int_equal(histogram.rdf_buckets, is_periodic ? 5 : 11);
        for (int64_t bucket = 0; bucket < histogram.rdf_buckets; bucket++)
            assert_true(fabs(histogram_rdf(&histogram, bucket) - 1) < 0.04);
        free(histogram.inputs);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_classic_points_are_those_of_glibc),
        cmocka_unit_test(an_edge_belongs_to_the_bucket_above_and_images_count),
        cmocka_unit_test(float_stays_within_its_bound_and_decides_only_what_it_can),
        cmocka_unit_test(the_fast_host_counts_equal_the_reference),
        cmocka_unit_test(uniform_points_have_a_flat_rdf_with_and_without_periods),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
