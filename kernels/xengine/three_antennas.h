/* The correlation of exactly 3 antennas. The including file defines stored_t and load(stored_t).
 * Layout:   in[channel][antenna][spectrum] -> int64 out[channel][baseline][re, im].
 * Mapping:  a block a channel; a thread sums a contiguous stripe of spectra; a tree adds the threads.
 * Requires: BLOCK_SIZE is a power of two; under 2^24 spectra, so that 32-bit sums hold. */
#pragma once

#include "kernels/xengine/samples.h"

/* Sum 3i + j is Re V(i,j) for i <= j, and Im V(j,i) for i > j. */
#define SUMS 9

KERNEL void BLOCK_LIMIT(BLOCK_SIZE)
    correlate(GLOBAL const stored_t *RESTRICT in, GLOBAL int64_t *RESTRICT out, int64_t spectra)
{
    SHARED int32_t partial[SUMS][BLOCK_SIZE];
    int thread = thread_index(), length = (int)spectra, stripe = (length + BLOCK_SIZE - 1) / BLOCK_SIZE;
    int start = min(thread * stripe, length), count = min(stripe, length - start);
    GLOBAL const stored_t *first = in + block_index() * 3 * spectra + start;
    GLOBAL const stored_t *second = first + spectra, *third = second + spectra;

    int32_t sums[SUMS] = {0};
#pragma unroll 16
    for (int s = 0; s < count; s++) {
        struct sample x[3] = {load(first[s]), load(second[s]), load(third[s])};
#pragma unroll
        for (int n = 0; n < SUMS; n++) {
            struct sample a = x[n / 3], b = x[n % 3];
            sums[n] += n / 3 <= n % 3 ? a.re * b.re + a.im * b.im : b.im * a.re - b.re * a.im;
        }
    }

    for (int n = 0; n < SUMS; n++)
        partial[n][thread] = sums[n];
    sync_block();
    for (int width = BLOCK_SIZE / 2; width > 0; width /= 2) {
        if (thread < width)
            for (int n = 0; n < SUMS; n++)
                partial[n][thread] += partial[n][thread + width];
        sync_block();
    }

    int i = thread / 3, j = thread % 3;
    if (thread < SUMS && i <= j) {
        out += 2 * (block_index() * BASELINES + baseline_index(i, j));
        out[0] = partial[3 * i + j][0];
        out[1] = i == j ? 0 : partial[3 * j + i][0];
    }
}
