/* Tiles of sources in shared memory, and no intermediate array.
 * Layout:  sources[], targets[] -> field[target].
 * Mapping: a thread owns a target. */
#include "kernels/holo/term.h"

KERNEL void BLOCK_LIMIT(BLOCK_SIZE)
    sum_tiled(GLOBAL const struct source *RESTRICT sources, GLOBAL const struct position *RESTRICT targets,
              GLOBAL struct phasor *RESTRICT field, int source_count, int target_count)
{
    SHARED struct source tile[BLOCK_SIZE];
    int own = (int)block_index() * BLOCK_SIZE + thread_index();
    struct position target = targets[min(own, target_count - 1)];
    struct phasor sum = {0, 0};
    for (int first = 0; first < source_count; first += BLOCK_SIZE) {
        tile[thread_index()] = sources[min(first + thread_index(), source_count - 1)];
        sync_block();
        for (int k = 0; k < min(BLOCK_SIZE, source_count - first); k++)
            sum = plus_term(sum, tile[k], target);
        sync_block();
    }
    if (own < target_count)
        field[own] = sum;
}
