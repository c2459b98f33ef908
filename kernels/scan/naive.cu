/* Hillis and Steele's scan: each pass adds the element `distance` back, and the distance doubles.
 * Layout:   uint32 from[length] -> uint32 to[length], which do not overlap.
 * Mapping:  a thread an element. */
#include "kernels/primitives/warp.h"

/* Moving everything up one place makes the scan exclusive. */
KERNEL void shift(const GLOBAL uint32_t *from, GLOBAL uint32_t *to, int64_t length)
{
    int64_t i = grid_index();
    if (i < length)
        to[i] = i > 0 ? from[i - 1] : 0;
}

KERNEL void add_back(const GLOBAL uint32_t *from, GLOBAL uint32_t *to, int64_t length, int64_t distance)
{
    int64_t i = grid_index();
    if (i < length)
        to[i] = from[i] + (i >= distance ? from[i - distance] : 0);
}
