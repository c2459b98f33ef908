#include "harness/workloads/primitives.h"
#include "reference/primitives.h"

static bool expect(struct problem *problem, struct error *error)
{
    if (!primitives_allocate_expected(problem, 0, error))
        return false;
    scan_reference(problem->inputs[0], problem->expected, primitives_length(&problem->shape));
    return true;
}

const struct workload scan_workload = {
    .name = "scan",
    .summary = "the exclusive running sum of 32-bit integers, which wraps on overflow",
    .is_exact = true,
    .unit = "elements",
    .dimensions = primitives_dimensions,
    .length = "size",
    .sweep_lengths = primitives_sweep_lengths,
    .patterns = primitives_patterns,
    .awkward = primitives_awkward,
    .measure = primitives_measure,
    .generate = primitives_generate,
    .expect = expect,
    .check = primitives_check,
};
