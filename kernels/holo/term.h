/* One source's field at one target. */
#pragma once

#include "kernels/floats.h"
#include "kernels/holo/wave.h"

INLINE double squared_distance(struct position a, struct position b)
{
    double x = a.x - b.x, y = a.y - b.y, z = a.z - b.z;
    return x * x + y * y + z * z;
}

/* With the library's root, division, sine and cosine. */
INLINE struct phasor plus_term(struct phasor sum, struct source source, struct position target)
{
    double distance = sqrt(squared_distance(source.at, target)), sine, cosine;
    double turns = distance * (1 / HOLO_WAVELENGTH), modulus = source.amplitude / distance;
    sin_and_cos(source.phase + 2 * HOLO_PI * (turns - rint(turns)), &sine, &cosine);
    sum.re += modulus * cosine;
    sum.im += modulus * sine;
    return sum;
}

/* A root and its reciprocal, both times `scale`, are the rough ones times `factor`. That is one step of third
 * order, which takes 19 good bits to all of a double's. */
struct root {
    double rough, rough_reciprocal, factor;
};

INLINE struct root root_of(double square, double scale)
{
    struct root root;
    root.rough_reciprocal = rough_rsqrt(square);
    root.rough = square * root.rough_reciprocal;
    double residue = fma(-root.rough, root.rough_reciprocal, 1.0);
    root.factor = fma(fma(residue, 0.375 * scale, 0.5 * scale), residue, scale);
    return root;
}
