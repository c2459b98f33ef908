/* Stores every source-target term of a batch of targets.
 * Layout:  sources[], targets[first + count] -> terms[count][source].
 * Mapping: a thread owns one term. */
#include "kernels/holo/term.h"

KERNEL void BLOCK_LIMIT(BLOCK_SIZE)
    store_terms(GLOBAL const struct source *RESTRICT sources, GLOBAL const struct position *RESTRICT targets,
                GLOBAL struct phasor *RESTRICT terms, int source_count, int first, int count)
{
    int at = (int)block_index() * BLOCK_SIZE + thread_index();
    struct phasor zero = {0, 0};
    if (at / source_count < count)
        terms[at] = plus_term(zero, sources[at % source_count], targets[first + at / source_count]);
}
