#include <stdlib.h>
#include <string.h>

#include "harness/workloads/primitives.h"
#include "reference/primitives.h"

enum { BUCKETS = 256, PARTS = 32, PARALLEL_LENGTH = 1 << 16 };

/* Groups the keys by their highest byte. Bucket b then runs from starts[b] to starts[b + 1]. */
static void fill_buckets(const int32_t *input, int32_t *output, int64_t length, int64_t starts[BUCKETS + 1])
{
    int64_t places[PARTS][BUCKETS] = {0};
#pragma omp parallel for if (length > PARALLEL_LENGTH)
    for (int part = 0; part < PARTS; part++)
        for (int64_t i = length * part / PARTS; i < length * (part + 1) / PARTS; i++)
            places[part][sort_byte(input[i], 3)]++;
    int64_t place = starts[0] = 0;
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
        for (int part = 0; part < PARTS; part++) {
            int64_t count = places[part][bucket];
            places[part][bucket] = place;
            place += count;
        }
        starts[bucket + 1] = place;
    }
#pragma omp parallel for if (length > PARALLEL_LENGTH)
    for (int part = 0; part < PARTS; part++)
        for (int64_t i = length * part / PARTS; i < length * (part + 1) / PARTS; i++)
            output[places[part][sort_byte(input[i], 3)]++] = input[i];
}

static bool sort_in_place(int32_t *keys, int64_t length)
{
    int32_t *room = malloc(2 * (size_t)length * sizeof *room);
    if (!room)
        return false;
    sort_reference(keys, room, room + length, length);
    memcpy(keys, room, (size_t)length * sizeof *keys);
    free(room);
    return true;
}

/* The reference on each bucket, so that every thread has work. */
static bool expect(struct problem *problem, struct error *error)
{
    if (!primitives_allocate_expected(problem, 0, error))
        return false;
    int32_t *keys = problem->expected;
    int64_t length = primitives_length(&problem->shape), starts[BUCKETS + 1];
    fill_buckets(problem->inputs[0], keys, length, starts);
    bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok) if (length > PARALLEL_LENGTH)
    for (int bucket = 0; bucket < BUCKETS; bucket++)
        if (starts[bucket + 1] > starts[bucket])
            ok = ok && sort_in_place(keys + starts[bucket], starts[bucket + 1] - starts[bucket]);
    return ok || FAIL_MEMORY(error);
}

const struct workload sort_workload = {
    .name = "sort",
    .summary = "32-bit integers in ascending signed order",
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
