/* When a float distance decides a bucket.
 *
 * Lengths are in bucket widths, B is the number of buckets, and u = 2^-24. The points are measured from the
 * middle of their box, whose diagonal is under B. A float distance then differs from the true one by at most
 *     1 uB    from rounding two points, each within B/2 of the middle;
 *     1 uB    from rounding their difference;
 *     1.5 uB  from three roundings in the sum of squares, which the root halves;
 *     6 uB    from a root within 3 units in the last place:  9.5 uB in all.
 * The kernels' root is the square times a reciprocal root within 2 units (4u), with the product not rounded.
 * They add 2^-100 to the square, which moves the root by 2^-50 at most.
 * A periodic box has a diagonal under 2B. The first two terms double, and rounding the period (2 uB) and
 * the gap to the image (1 uB) join them: 14.5 uB. Terms in u^2, underflow, and the roundings in double (the
 * reference's included) are far below 0.5 uB, so the bounds are 10 uB and 15 uB.
 *
 * Adding 2^k, a power of two above B (128 or more), leaves the distance in the mantissa as a fixed-point
 * number with 23 - k bits of fraction, at the cost of half a step more. The margin is a power of two of
 * steps, no less than the whole error, and is added too. If the fraction is then at least twice the margin,
 * no edge lies between the float distance and the reference's. Otherwise the pair is doubtful. */
#pragma once

#include <math.h>

#include "harness/base/common.h"

/* With more buckets, too many pairs are doubtful for float to pay. */
enum { SCREEN_BUCKETS_MAX = (1 << 16) - 1 };

struct screen {
    int fraction_bits, margin;
};

/* The bound on a float distance's error, in bucket widths. */
static inline double screen_error(int64_t buckets, bool is_periodic)
{
    return ldexp((is_periodic ? 15 : 10) * (double)buckets, -24);
}

static inline struct screen screen_of(int64_t buckets, bool is_periodic)
{
    struct screen screen = {.fraction_bits = 22 - ilogb(fmax((double)buckets, 64)), .margin = 1};
    double error_steps = ldexp(screen_error(buckets, is_periodic), screen.fraction_bits) + 0.5;
    while (screen.margin < error_steps)
        screen.margin *= 2;
    return screen;
}
