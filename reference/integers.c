#include "reference/integers.h"

#include <assert.h>
#include <string.h>

#include "harness/base/random.h"

enum pattern { NOISE, SORTED, REVERSED, CONSTANT, ZERO, EXTREME, SMALL, SPARSE, HOLES };

static enum pattern pattern_named(const char *name)
{
    static const char *const names[] = {INTEGERS_PATTERNS, "holes"};
    int pattern = 0;
    while (pattern < HOLES && strcmp(names[pattern], name) != 0)
        pattern++;
    assert(strcmp(names[pattern], name) == 0);
    return (enum pattern)pattern;
}

/* Climbs evenly through the whole range. */
static int32_t ramp(int64_t index, int64_t length)
{
    return (int32_t)(INT32_MIN + (int64_t)((double)index / (double)length * UINT32_MAX));
}

static int32_t value_at(enum pattern pattern, uint64_t seed, int64_t index, int64_t length)
{
    static const int32_t extremes[8] = {INT32_MIN, INT32_MIN + 1, -1,        0,
                                        1,         INT32_MAX - 1, INT32_MAX, INT32_MAX};
    uint64_t bits = random_at(seed, (uint64_t)index);
    int32_t noise = (int32_t)(bits >> 32);
    switch (pattern) {
    case NOISE:
        return noise;
    case SORTED:
        return ramp(index, length);
    case REVERSED:
        return ramp(length - 1 - index, length);
    case CONSTANT:
        return -123456789;
    case EXTREME:
        return extremes[bits % 8];
    case SMALL:
        return (int32_t)(bits % 50);
    case SPARSE:
        return bits % 1024 == 0 ? noise : 0;
    case HOLES:
        return bits % 4 == 0 ? 0 : noise;
    case ZERO:
        break;
    }
    return 0;
}

void integers_generate(const char *pattern, uint64_t seed, int32_t *values, int64_t length)
{
    enum pattern kind = pattern_named(pattern);
#pragma omp parallel for if (length > 1 << 16)
    for (int64_t i = 0; i < length; i++)
        values[i] = value_at(kind, seed, i, length);
}
