#include "harness/workloads/holo.h"

#include <inttypes.h>
#include <math.h>

#include "harness/base/random.h"
#include "harness/base/text.h"

/* Above this many pairs the reference takes seconds, and is computed at a sample of the targets. */
enum { FULL_REFERENCE_PAIRS = 1 << 26, LEAST_SAMPLE = 1024 };

/* No generated field is darker than this, but the value that outputs are poisoned with is. */
static const double UNWRITTEN = 1e-100;

struct holo_input holo_input_of(const struct values *shape, void *const inputs[])
{
    return (struct holo_input){inputs[HOLO_SOURCES], inputs[HOLO_TARGETS], values_get(shape, "sources"),
                               values_get(shape, "targets")};
}

struct values holo_shape_of(int64_t sources, int64_t targets, bool is_fast)
{
    struct values shape = {2, {{"sources", sources, NULL}, {"targets", targets, NULL}}};
    if (is_fast)
        values_set(&shape, "fast", 1);
    return shape;
}

double holo_tolerance(bool is_fast)
{
    return is_fast ? 1e-5 : 1e-8;
}

static bool measure(const struct values *shape, struct footprint *footprint, struct error *error)
{
    (void)error;
    int64_t sources = values_get(shape, "sources"), targets = values_get(shape, "targets");
    *footprint = (struct footprint){
        .input_count = 2,
        .output_count = 1,
        .input_bytes = {sources * (int64_t)sizeof(struct source), targets * (int64_t)sizeof(struct position)},
        .output_bytes = {targets * (int64_t)sizeof(struct phasor)},
        .items = (double)sources * (double)targets};
    /* The distance takes 9 operations and the phase 2. A division, a sine, a cosine and two multiply-adds
     * follow, which may be in floats if it is fast. */
    footprint->operations = (values_get_or(shape, "fast", 0) ? 11 : 18) * footprint->items;
    footprint->operation_type = OPERATIONS_FP64;
    return true;
}

static double centred(struct random *random, double width)
{
    return (ldexp((double)random_below(random, 1ll << 53), -53) - 0.5) * width;
}

/* Sources in a 1 mm cube over a projector 3.6 mm wide: 0.35 m away; or, if "near", 2 mm away; or, if
 * "mingled", around it; or, if "coherent", all in one spot and in phase, so that rounding errors add up
 * instead of cancelling. */
static void generate(struct problem *problem)
{
    struct random random = {.key = problem->seed};
    struct source *sources = problem->inputs[HOLO_SOURCES];
    struct position *targets = problem->inputs[HOLO_TARGETS];
    double height = text_equal(problem->pattern, "near")      ? 2e-3
                    : text_equal(problem->pattern, "mingled") ? 0
                                                              : 0.35;
    double spread = text_equal(problem->pattern, "coherent") ? 0 : 1;
    for (int64_t n = 0, end = values_get(&problem->shape, "sources"); n < end; n++) {
        sources[n].at.x = centred(&random, 1e-3 * spread);
        sources[n].at.y = centred(&random, 1e-3 * spread);
        sources[n].at.z = centred(&random, 1e-3 * spread) + height;
        sources[n].amplitude = centred(&random, 0.9) + 0.55;
        sources[n].phase = centred(&random, 2 * HOLO_PI * spread);
    }
    for (int64_t m = 0, end = values_get(&problem->shape, "targets"); m < end; m++) {
        targets[m].x = centred(&random, 3.6e-3);
        targets[m].y = centred(&random, 3.6e-3);
        targets[m].z = 0;
    }
}

static bool expect(struct problem *problem, struct error *error)
{
    struct holo_input input = holo_input_of(&problem->shape, problem->inputs);
    int64_t most = max_i64(LEAST_SAMPLE, FULL_REFERENCE_PAIRS / input.source_count);
    problem->verification = most >= input.target_count ? "full" : "sample";
    problem->expected = holo_sample_create(&input, most, problem->seed);
    return problem->expected || FAIL_MEMORY(error);
}

static bool check(const struct problem *problem, void *const outputs[], struct error *error)
{
    const struct holo_sample *sample = problem->expected;
    const struct phasor *field = outputs[0];
    for (int64_t m = 0, end = values_get(&problem->shape, "targets"); m < end; m++)
        if (!isfinite(field[m].re + field[m].im) || fabs(field[m].re) + fabs(field[m].im) < UNWRITTEN)
            return FAIL(error, ERROR_WRONG, "target %" PRId64 ": got [%g, %g]", m, field[m].re, field[m].im);
    int64_t worst;
    double relative = holo_sample_error(sample, field, &worst),
           tolerance = holo_tolerance(values_get_or(&problem->shape, "fast", 0));
    const struct holo_probe *probe = &sample->probes[worst];
    return relative < tolerance ||
           FAIL(error, ERROR_WRONG,
                "target %" PRId64
                ": got [%.12g, %.12g], expected [%.12g, %.12g]; that is %.2g of the peak, over %g",
                probe->target, field[probe->target].re, field[probe->target].im, probe->field.re,
                probe->field.im, relative, tolerance);
}

static double relative_error(const struct problem *problem, void *const outputs[])
{
    int64_t worst;
    return holo_sample_error(problem->expected, outputs[0], &worst);
}

static const struct dimension dimensions[] = {
    {"sources", "points that emit", 1024, 1, .maximum = HOLO_POINTS_MAX},
    {"targets", "points that receive", 4096, 1, .maximum = HOLO_POINTS_MAX},
    {"fast", "1 allows an error of 1e-5 of the peak, and so mixed precision; 0 allows 1e-8", 0, 0, 1,
     .is_implied = true},
    {0},
};

static const char *const awkward[] = {
    "{\"sources\": 1, \"targets\": 1}",
    "{\"sources\": 5, \"targets\": 1031}",
    "{\"sources\": 1543, \"targets\": 67}",
    "{\"sources\": 1, \"targets\": 3, \"fast\": 1}",
    "{\"sources\": 521, \"targets\": 523, \"fast\": 1}",
    NULL,
};

const struct workload holo_workload = {
    .name = "holo",
    .summary = "a holographic projector: the field of point sources at each target",
    .is_float_bound = true,
    .unit = "pairs",
    .dimensions = dimensions,
    .length = "targets",
    .sweep_lengths = (const int64_t[]){64, 128, 256, 0},
    .patterns = (const char *const[]){"cloud", "near", "mingled", "coherent", NULL},
    .awkward = awkward,
    .measure = measure,
    .generate = generate,
    .expect = expect,
    .check = check,
    .relative_error = relative_error,
};
