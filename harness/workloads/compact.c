#include <inttypes.h>

#include "harness/workloads/primitives.h"
#include "reference/integers.h"
#include "reference/primitives.h"

struct answer {
    int64_t count;
    int32_t values[];
};

static bool measure(const struct values *shape, struct footprint *footprint, struct error *error)
{
    if (!primitives_measure(shape, footprint, error))
        return false;
    footprint->output_bytes[footprint->output_count++] = sizeof(int64_t);
    return true;
}

static bool expect(struct problem *problem, struct error *error)
{
    if (!primitives_allocate_expected(problem, sizeof(struct answer), error))
        return false;
    struct answer *answer = problem->expected;
    answer->count = compact_reference(problem->inputs[0], answer->values, primitives_length(&problem->shape));
    problem->unwritten_bytes = problem->footprint.output_bytes[0] - answer->count * (int64_t)sizeof(int32_t);
    return true;
}

static bool check(const struct problem *problem, void *const outputs[], struct error *error)
{
    const struct answer *answer = problem->expected;
    const int64_t *count = outputs[1];
    if (*count != answer->count)
        return FAIL(error, ERROR_WRONG, "count: got %" PRId64 ", expected %" PRId64, *count, answer->count);
    return primitives_compare(outputs[0], answer->values, answer->count, error);
}

const struct workload compact_workload = {
    .name = "compact",
    .summary = "the non-zero values of an array of 32-bit integers, in order",
    .is_exact = true,
    .unit = "elements",
    .dimensions = primitives_dimensions,
    .length = "size",
    .sweep_lengths = primitives_sweep_lengths,
    .patterns = (const char *const[]){"holes", INTEGERS_PATTERNS, NULL},
    .awkward = primitives_awkward,
    .measure = measure,
    .generate = primitives_generate,
    .expect = expect,
    .check = check,
};
