/* Compaction around a scan: mark the values to keep, scan the marks into places, and move the values there.
 * Layout:   uint32 input[length], places[length] -> uint32 output[*count].
 * Mapping:  a thread an element.
 * Requires: length is below 2^32. */
#include "kernels/primitives/warp.h"

KERNEL void mark(const GLOBAL uint32_t *input, GLOBAL uint32_t *places, int64_t length)
{
    int64_t i = grid_index();
    if (i < length)
        places[i] = input[i] != 0;
}

KERNEL void scatter(const GLOBAL uint32_t *input, const GLOBAL uint32_t *places, GLOBAL uint32_t *output,
                    GLOBAL int64_t *count, int64_t length)
{
    int64_t i = grid_index();
    if (i < length && input[i])
        output[places[i]] = input[i];
    if (i == 0)
        *count = length > 0 ? (int64_t)places[length - 1] + (input[length - 1] != 0) : 0;
}
