/* Copies a buffer, as fast as the memory allows.
 * Mapping:  a block copies LOADS x BLOCK_SIZE neighbouring vectors.
 * Requires: the grid covers the buffers exactly. */
#include "kernels/prelude.h"

KERNEL void copy_all(GLOBAL const uint4 *RESTRICT from, GLOBAL uint4 *RESTRICT to)
{
    int64_t first = block_index() * LOADS * BLOCK_SIZE + thread_index();
#pragma unroll
    for (int i = 0; i < LOADS; i++)
        to[first + i * BLOCK_SIZE] = from[first + i * BLOCK_SIZE];
}
