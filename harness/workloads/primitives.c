#include "harness/workloads/primitives.h"

#include <inttypes.h>
#include <string.h>

#include "reference/integers.h"

const struct dimension primitives_dimensions[] = {
    {"size", "32-bit integers in the array", 1 << 20, 0, .maximum = 1ll << 40},
    {0},
};

const int64_t primitives_sweep_lengths[] = {1 << 12, 1 << 14, 1 << 16, 0};

const char *const primitives_patterns[] = {INTEGERS_PATTERNS, NULL};

/* Nothing, less than a vector, either side of a tile's edge, and a prime number that fills several tiles. */
const char *const primitives_awkward[] = {
    "{\"size\": 0}",     "{\"size\": 1}",     "{\"size\": 2}",     "{\"size\": 253}",
    "{\"size\": 16384}", "{\"size\": 16385}", "{\"size\": 70001}", NULL,
};

int64_t primitives_length(const struct values *shape)
{
    return values_get(shape, "size");
}

bool primitives_measure(const struct values *shape, struct footprint *footprint, struct error *error)
{
    (void)error;
    int64_t length = primitives_length(shape), size_bytes = length * (int64_t)sizeof(int32_t);
    *footprint = (struct footprint){.input_count = 1,
                                    .output_count = 1,
                                    .input_bytes = {size_bytes},
                                    .output_bytes = {size_bytes},
                                    .items = (double)length};
    return true;
}

void primitives_generate(struct problem *problem)
{
    integers_generate(problem->pattern, problem->seed, problem->inputs[0],
                      primitives_length(&problem->shape));
}

bool primitives_allocate_expected(struct problem *problem, size_t header_bytes, struct error *error)
{
    problem->verification = "full";
    problem->expected =
        allocate(1, header_bytes + (size_t)max_i64(problem->footprint.output_bytes[0], 1), error);
    return problem->expected != NULL;
}

bool primitives_compare(const int32_t *got, const int32_t *expected, int64_t length, struct error *error)
{
    enum { PIECE = 1 << 18 };
    int64_t first = length;
#pragma omp parallel for reduction(min : first) if (length > 16 * PIECE)
    for (int64_t start = 0; start < length; start += PIECE)
        if (memcmp(got + start, expected + start, (size_t)min_i64(PIECE, length - start) * sizeof *got) != 0)
            first = min_i64(first, start);
    if (first == length)
        return true;
    while (got[first] == expected[first])
        first++;
    return FAIL(error, ERROR_WRONG, "element %" PRId64 ": got %" PRId32 ", expected %" PRId32, first,
                got[first], expected[first]);
}

bool primitives_check(const struct problem *problem, void *const outputs[], struct error *error)
{
    return primitives_compare(outputs[0], problem->expected, primitives_length(&problem->shape), error);
}
