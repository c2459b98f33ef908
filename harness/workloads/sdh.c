#include "harness/workloads/sdh.h"

#include <inttypes.h>
#include <string.h>

#include "harness/base/cache.h"
#include "harness/plan/source.h"
#include "reference/sdh_brackets.h"
#include "reference/sdh_points.h"

/* Above this many pairs the plain reference takes seconds. */
static const double FULL_REFERENCE_PAIRS = 1e9;

/* What the buckets of generated points cover: a little over the cube's diagonal. */
static const double REACH = 40000;

struct sdh_input sdh_input_of(const struct values *shape, void *const inputs[])
{
    return (struct sdh_input){.points = inputs[SDH_POINTS],
                              .size = values_get(shape, "size"),
                              .buckets = values_get(shape, "buckets"),
                              .is_periodic = values_get_or(shape, "periodic", 0),
                              .frame = *(const struct sdh_frame *)inputs[SDH_FRAME]};
}

struct values sdh_shape_of(const struct sdh_input *input)
{
    struct values shape = {2, {{"size", input->size, NULL}, {"buckets", input->buckets, NULL}}};
    if (input->is_periodic)
        values_set(&shape, "periodic", 1);
    return shape;
}

static bool measure(const struct values *shape, struct footprint *footprint, struct error *error)
{
    (void)error;
    int64_t size = values_get(shape, "size");
    *footprint =
        (struct footprint){.input_count = 2,
                           .output_count = 1,
                           .input_bytes = {size * 3 * (int64_t)sizeof(double), sizeof(struct sdh_frame)},
                           .output_bytes = {values_get(shape, "buckets") * (int64_t)sizeof(int64_t)},
                           .items = (double)size * (double)(size - 1) / 2};
    /* Three differences, three squares, two sums and a root. Floats can decide nearly every pair. */
    footprint->operations = 9 * footprint->items;
    footprint->operation_type = OPERATIONS_FP32;
    return true;
}

static void generate(struct problem *problem)
{
    int64_t size = values_get(&problem->shape, "size");
    bool is_periodic = values_get_or(&problem->shape, "periodic", 0);
    double width = (is_periodic ? REACH / 2 : REACH) / (double)values_get(&problem->shape, "buckets");
    const double box[3] = {SDH_SIDE, SDH_SIDE, SDH_SIDE};
    sdh_generate(problem->inputs[SDH_POINTS], size, problem->pattern, problem->seed, width);
    *(struct sdh_frame *)problem->inputs[SDH_FRAME] =
        sdh_frame_of(problem->inputs[SDH_POINTS], size, width, is_periodic ? box : NULL);
}

/* It covers the input, and the code that counts. */
static struct digest answer_key(const struct sdh_input *input, const struct values *shape)
{
    struct values_text shape_text = values_describe(shape);
    struct digest parts[] = {digest_of(input->points, (size_t)input->size * 3 * sizeof *input->points),
                             digest_of(&input->frame, sizeof input->frame),
                             digest_of(shape_text.text, strlen(shape_text.text)),
                             source_hash("reference/sdh_brackets.c")};
    return digest_of(parts, sizeof parts);
}

/* A large answer takes minutes of processor time, so it is kept in the cache. */
static bool expect(struct problem *problem, struct error *error)
{
    struct sdh_input input = sdh_input_of(&problem->shape, problem->inputs);
    bool is_small = problem->footprint.items <= FULL_REFERENCE_PAIRS;
    struct digest key = answer_key(&input, &problem->shape);
    problem->verification = is_small ? "full" : "brackets";
    problem->expected = is_small ? NULL : cache_load(&key, "counts");
    if (problem->expected)
        return true;
    int64_t *counts = problem->expected = allocate((size_t)input.buckets, sizeof *counts, error);
    if (!counts)
        return false;
    if (!(is_small ? sdh_count_threaded(&input, NULL, NULL, counts) : sdh_count_by_brackets(&input, counts)))
        return FAIL_MEMORY(error);
    if (!is_small)
        cache_store(&key, "counts", counts, (size_t)input.buckets * sizeof *counts);
    return true;
}

static bool check(const struct problem *problem, void *const outputs[], struct error *error)
{
    const int64_t *got = outputs[0], *expected = problem->expected;
    for (int64_t bucket = 0, end = values_get(&problem->shape, "buckets"); bucket < end; bucket++)
        if (got[bucket] != expected[bucket])
            return FAIL(error, ERROR_WRONG, "bucket %" PRId64 ": got %" PRId64 ", expected %" PRId64, bucket,
                        got[bucket], expected[bucket]);
    return true;
}

static const struct dimension dimensions[] = {
    {"size", "points", 10000, 1, .maximum = SDH_SIZE_MAX},
    {"buckets", "buckets, each 40,000 / N wide in a cube of side 23,000", 80, 1, .maximum = SDH_BUCKETS_MAX},
    {"periodic", "1 for periodic boundaries, with buckets half as wide", 0, 0, 1, .is_implied = true},
    {0},
};

/* Few (buckets, periodic), because each is a compilation. */
static const char *const awkward[] = {
    "{\"size\": 1}",
    "{\"size\": 2}",
    "{\"size\": 257}",
    "{\"size\": 2311}",
    "{\"size\": 1543, \"buckets\": 1021, \"periodic\": 1}",
    "{\"size\": 1031, \"buckets\": 30011}",
    NULL,
};

const struct workload sdh_workload = {
    .name = "sdh",
    .summary = "the histogram of the distances between all pairs of points",
    .is_exact = true,
    .is_float_bound = true,
    .unit = "pairs",
    .dimensions = dimensions,
    .length = "size",
    .sweep_lengths = (const int64_t[]){500, 1000, 2000, 0},
    .patterns = sdh_patterns,
    .awkward = awkward,
    .measure = measure,
    .generate = generate,
    .expect = expect,
    .check = check,
};
