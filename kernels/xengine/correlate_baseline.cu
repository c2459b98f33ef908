/* Correlate any number of antennas, one baseline at a time.
 * Layout:   packed in[channel][antenna][spectrum] -> int64 out[channel][baseline][re, im].
 * Mapping:  a block a (channel, baseline); a thread sums a contiguous stripe; a tree adds the threads.
 * Requires: BLOCK_SIZE is a power of two. */
#include "kernels/xengine/samples.h"

#define RUN_SPECTRA (1 << 23) /* a 32-bit sum holds this many products of at most 128 */

KERNEL void correlate(GLOBAL const uint8_t *RESTRICT in, GLOBAL int64_t *RESTRICT out, int64_t spectra)
{
    SHARED int64_t partial[2][BLOCK_SIZE];
    int thread = thread_index(), channel = (uint32_t)block_index() % CHANNELS, i, j;
    int64_t baseline = (uint32_t)block_index() / CHANNELS;
    triangle_pair(baseline, ANTENNAS, &i, &j);

    int64_t stripe = (spectra + BLOCK_SIZE - 1) / BLOCK_SIZE, end = min((thread + 1) * stripe, spectra);
    int64_t re = 0, im = 0;
    for (int64_t start = thread * stripe; start < end; start += RUN_SPECTRA) {
        GLOBAL const uint8_t *first = in + (channel * ANTENNAS + i) * spectra + start;
        GLOBAL const uint8_t *second = in + (channel * ANTENNAS + j) * spectra + start;
        int length = (int)min(end - start, (int64_t)RUN_SPECTRA);
        int32_t run_re = 0, run_im = 0;
        for (int s = 0; s < length; s++) {
            struct sample a = unpack(first[s]), b = unpack(second[s]);
            run_re += a.re * b.re + a.im * b.im;
            run_im += a.im * b.re - a.re * b.im;
        }
        re += run_re;
        im += run_im;
    }

    partial[0][thread] = re;
    partial[1][thread] = im;
    sync_block();
    for (int width = BLOCK_SIZE / 2; width > 0; width /= 2) {
        if (thread < width) {
            partial[0][thread] += partial[0][thread + width];
            partial[1][thread] += partial[1][thread + width];
        }
        sync_block();
    }
    if (thread < 2)
        out[2 * (channel * BASELINES + baseline) + thread] = partial[thread][0];
}
