/* Sums over groups of neighbouring threads, through shared memory. */
#pragma once

#include "kernels/floats.h"
#include "kernels/holo/wave.h"

/* `group` is a power of two, at most BLOCK_SIZE. The sum reaches a group's first thread. */
INLINE struct phasor group_sum(IN_SHARED struct phasor *scratch, struct phasor own, int group)
{
    int self = thread_index();
    scratch[self] = own;
    for (int reach = group / 2; reach > 0; reach /= 2) {
        sync_block();
        if ((self & (group - 1)) < reach) {
            scratch[self].re += scratch[self + reach].re;
            scratch[self].im += scratch[self + reach].im;
        }
    }
    return scratch[self];
}
