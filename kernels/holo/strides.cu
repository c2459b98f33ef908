/* Each thread sums its stride of sources first; groups of GROUP_SIZE then reduce within the block.
 * Layout:  sources[], targets[first + count] -> partials[count][LANES / GROUP_SIZE].
 * Mapping: LANES neighbouring threads share a target. */
#include "kernels/holo/group.h"
#include "kernels/holo/term.h"

KERNEL void BLOCK_LIMIT(BLOCK_SIZE)
    sum_strides(GLOBAL const struct source *RESTRICT sources, GLOBAL const struct position *RESTRICT targets,
                GLOBAL struct phasor *RESTRICT partials, int source_count, int first, int count)
{
    int at = (int)block_index() * BLOCK_SIZE + thread_index();
    struct position target = targets[first + min(at / LANES, count - 1)];
    struct phasor sum = {0, 0};
    for (int n = at % LANES; n < source_count; n += LANES)
        sum = plus_term(sum, sources[n], target);
#if GROUP_SIZE > 1
    SHARED struct phasor scratch[BLOCK_SIZE];
    sum = group_sum(scratch, sum, GROUP_SIZE);
#endif
    if (at / LANES < count && at % GROUP_SIZE == 0)
        partials[at / GROUP_SIZE] = sum;
}
