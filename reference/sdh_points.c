#include "reference/sdh_points.h"

#include <math.h>

#include "harness/base/text.h"

enum { LONG_LAG = 31, SHORT_LAG = 3, FIRST_SUM = 34, FIRST_DRAW = 344, MODULUS = 2147483647 };

const char *const sdh_patterns[] = {"classic", "lattice", "far", "clump", "shells", NULL};

/* An additive lagged Fibonacci generator, started by a multiplicative one. */
void sdh_classic_points(double *points, int64_t size, uint64_t seed)
{
    uint32_t ring[LONG_LAG] = {seed % MODULUS ? (uint32_t)(seed % MODULUS) : 1};
    for (int i = 1; i < LONG_LAG; i++)
        ring[i] = (uint32_t)((uint64_t)ring[i - 1] * 16807 % MODULUS);
    for (int64_t i = FIRST_SUM; i < FIRST_DRAW + 3 * size; i++) {
        uint32_t sum = ring[i % LONG_LAG] += ring[(i - SHORT_LAG) % LONG_LAG];
        if (i >= FIRST_DRAW)
            points[i - FIRST_DRAW] = (sum >> 1) / (double)MODULUS * SDH_SIDE;
    }
}

double sdh_classic_buckets(double width)
{
    return floor(SDH_SIDE * 1.732 / width) + 1;
}

/* Every fourth point goes to the origin. The others move towards it until they are on an edge, give or take
 * 2^-16 to 2^-55 of their distance. */
static void move_to_shells(double *points, int64_t size, double width)
{
    for (int64_t i = 0; i < size; i++) {
        double *point = &points[3 * i], distance = hypot(point[0], hypot(point[1], point[2]));
        double miss = ldexp(i % 3 ? 1 : -1, -16 - (int)(i / 4 % 40));
        for (int axis = 0; distance > 0 && axis < 3; axis++)
            point[axis] *= i % 4 ? floor(distance / width) * width * (1 + miss) / distance : 0;
    }
}

void sdh_generate(double *points, int64_t size, const char *pattern, uint64_t seed, double width)
{
    sdh_classic_points(points, size, seed);
    if (text_equal(pattern, "shells"))
        move_to_shells(points, size, width);
    bool is_lattice = text_equal(pattern, "lattice"), is_far = text_equal(pattern, "far"),
         is_clump = text_equal(pattern, "clump");
    double pitch = width * ceil(SDH_SIDE / width / 8); /* whole widths, so that many pairs lie on edges */
    for (int64_t at = 0; at < 3 * size; at++) {
        if (is_lattice)
            points[at] = floor(points[at] / pitch) * pitch;
        else if (is_far)
            points[at] += 1e12;
        else if (is_clump)
            points[at] *= width / SDH_SIDE / 8; /* every pair in the first bucket */
    }
}
