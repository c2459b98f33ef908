/* Elementwise blocks, fused: each input is read once, and what passes between blocks stays in registers.
 * Mapping:  a thread owns ITEMS samples, a block apart, and loads them all before it computes.
 * Requires: the macros PORTS, LOADS, LOAD and APPLY, which the host writes for the blocks at hand. */
#include "kernels/dsp/operations.h"

KERNEL void BLOCK_LIMIT(BLOCK_SIZE) elementwise(PORTS GLOBAL const struct constants *RESTRICT constants,
                                                int lead, int count, int64_t position)
{
    int first = (int)block_index() * (BLOCK_SIZE * ITEMS) + thread_index();
    cf loaded[ITEMS][LOADS];
    UNROLL
    for (int n = 0; n < ITEMS; n++) {
        int at = lead + min(first + n * BLOCK_SIZE, count - 1);
        LOAD(loaded[n], at)
    }
    UNROLL
    for (int n = 0; n < ITEMS; n++) {
        int at = min(first + n * BLOCK_SIZE, count - 1);
        APPLY(loaded[n], at, first + n * BLOCK_SIZE < count)
    }
}
