/* The kernel of the steps that keep TARGETS_PER_THREAD targets in registers.
 * The includer defines struct staged, a source in shared memory; stage(), which makes one; the type `real` of
 * a tile's sums; and add_term(). */
#pragma once

KERNEL void BLOCK_LIMITS(BLOCK_SIZE, RESIDENT_BLOCKS)
    sum_in_registers(GLOBAL const struct source *RESTRICT sources,
                     GLOBAL const struct position *RESTRICT targets, GLOBAL struct phasor *RESTRICT field,
                     int source_count, int target_count)
{
    SHARED struct staged tile[BLOCK_SIZE];
    int first_own = (int)block_index() * BLOCK_SIZE * TARGETS_PER_THREAD + thread_index();
    struct position own[TARGETS_PER_THREAD];
    struct phasor sums[TARGETS_PER_THREAD];
#pragma unroll
    for (int t = 0; t < TARGETS_PER_THREAD; t++) {
        own[t] = targets[min(first_own + t * BLOCK_SIZE, target_count - 1)];
        sums[t].re = sums[t].im = 0;
    }
    for (int first = 0; first < source_count; first += BLOCK_SIZE) {
        tile[thread_index()] = stage(sources[min(first + thread_index(), source_count - 1)]);
        sync_block();
        real re[TARGETS_PER_THREAD] = {0}, im[TARGETS_PER_THREAD] = {0};
        int end = min(BLOCK_SIZE, source_count - first);
        UNROLL_BY_4
        for (int k = 0; k < end; k++) {
            struct staged source = tile[k];
#pragma unroll
            for (int t = 0; t < TARGETS_PER_THREAD; t++)
                add_term(source, own[t], &re[t], &im[t]);
        }
#pragma unroll
        for (int t = 0; t < TARGETS_PER_THREAD; t++) {
            sums[t].re += re[t];
            sums[t].im += im[t];
        }
        sync_block();
    }
#pragma unroll
    for (int t = 0; t < TARGETS_PER_THREAD; t++)
        if (first_own + t * BLOCK_SIZE < target_count)
            field[first_own + t * BLOCK_SIZE] = sums[t];
}
