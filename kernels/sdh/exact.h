/* A pair's bucket, by the same roundings as the reference. */
#pragma once

#include "kernels/floats.h"
#include "kernels/sdh/frame.h"

struct triple {
    double x, y, z;
};

INLINE double separation(double a, double b, double period)
{
    double gap = fabs(a - b);
    return PERIODIC ? fmin(gap, period - gap) : gap;
}

INLINE int exact_bucket(struct triple a, struct triple b, GLOBAL const struct sdh_frame *RESTRICT frame)
{
    double square =
        unfused_squares(separation(a.x, b.x, frame->extent[0]), separation(a.y, b.y, frame->extent[1]),
                        separation(a.z, b.z, frame->extent[2]));
    return (int)(sqrt(square) / frame->width);
}
