/* Add one result to the sums so far, for a variant whose kernels can only overwrite their output.
 * Layout:   more[count] -> added to sums[count], both of integers of SUM_BITS bits.
 * Mapping:  a thread has one integer. */
#include "kernels/prelude.h"

#if SUM_BITS == 32
typedef int32_t sum_t;
#else
typedef int64_t sum_t;
#endif

KERNEL void BLOCK_LIMIT(BLOCK_SIZE) add_sums(GLOBAL sum_t *sums, GLOBAL const sum_t *more, int64_t count)
{
    int64_t index = block_index() * BLOCK_SIZE + thread_index();
    if (index < count)
        sums[index] += more[index];
}
