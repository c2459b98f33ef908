/* A check of every visibility that costs no more than reading the input (Freivalds' method).
 *
 * A channel's visibilities are the matrix V = X X^H. For a random vector r of 64-bit words, X (X^H r) takes
 * two passes over a spectrum, and must equal V r modulo 2^64. A wrong V passes with probability 2^(t - 64)
 * at most, where 2^t is the largest power of two that divides one of its errors. */
#pragma once

#include "reference/xengine.h"

/* The number of uint64 in a projection: [channel][antenna][re, im]. */
static inline int64_t xengine_projection_values(const struct xengine_shape *shape)
{
    return 2 * shape->channels * shape->antennas;
}

/* X (X^H r), for r drawn from the seed. False if memory ran out. */
bool xengine_project_input(const struct xengine_shape *shape, const uint8_t *input, uint64_t seed,
                           uint64_t *projection);

/* True if row `antenna` of V r agrees with the projection in this channel. */
bool xengine_projection_agrees(const struct xengine_shape *shape, const void *output, uint64_t seed,
                               const uint64_t *projection, int64_t channel, int64_t antenna);
