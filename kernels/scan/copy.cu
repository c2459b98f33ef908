/* Fills the array that a scan in place then works on.
 * Layout:   uint32 from[length] -> uint32 to[length].
 * Mapping:  a thread an element. */
#include "kernels/primitives/warp.h"

KERNEL void copy(const GLOBAL uint32_t *from, GLOBAL uint32_t *to, int64_t length)
{
    int64_t i = grid_index();
    if (i < length)
        to[i] = from[i];
}
