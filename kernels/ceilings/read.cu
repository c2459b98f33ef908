/* Reads a buffer once, as fast as the memory allows.
 * Mapping:  a block reads LOADS x BLOCK_SIZE neighbouring vectors.
 * Requires: the grid covers the buffer exactly. */
#include "kernels/prelude.h"

KERNEL void read_all(GLOBAL const uint4 *RESTRICT data, GLOBAL uint32_t *sink)
{
    data += block_index() * LOADS * BLOCK_SIZE + thread_index();
    uint32_t sum = 0;
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
        uint4 vector = data[i * BLOCK_SIZE];
        sum += vector.x ^ vector.y ^ vector.z ^ vector.w;
    }
    if (sum == 1) /* keeps the loads without costing a store */
        *sink = sum;
}
