/* Puts the weights and the gains as kernels/fengine/fused.cu reads them, and makes its twiddles.
 * Layout:  twiddles as in kernels/fft.h.
 *          pairs[stream][k < CHANNELS / 2] = a twiddle for part_bins, and the gains of two channels.
 *          short_weights[tap / 2][part of a frame] = the weights of two taps, the earlier in the low half.
 * Mapping: a thread has one element of each. */
#include "kernels/fengine/pairs.h"

INLINE uint32_t short_weight(GLOBAL const float *weights, int tap, int part)
{
    cf both = weights_at(weights, min(tap, TAPS - 1), part / 2);
    return tap < TAPS ? (int)rint((part % 2 ? both.y : both.x) * SHORT_ONE) & 0xFFFF : 0;
}

KERNEL void BLOCK_LIMIT(256)
    make_tables(GLOBAL const float *weights, GLOBAL const float *gains, GLOBAL cf *twiddles,
                GLOBAL float4 *pairs, GLOBAL uint32_t *short_weights, GLOBAL uint32_t *clipped, int streams)
{
    int at = (int)block_index() * 256 + thread_index();
    if (at < streams / BANDS)
        clipped[at] = 0;
    if (at < CHANNELS) {
        int length = 1;
        while (2 * length <= at)
            length *= 2;
        twiddles[at] = exact_phasor(length - at, 2 * length);
    }
    if (at < streams * (CHANNELS / 2)) {
        int k = at % (CHANNELS / 2);
        cf twiddle = exact_phasor(-k, 2 * CHANNELS);
        float scale = IS_INTEGER ? GAIN_SCALE / SHORT_ONE : GAIN_SCALE;
        gains += 2 * (at - k);
        float4 entry = {twiddle.x, twiddle.y, gains[first_channel(k)] * scale,
                        gains[second_channel(k)] * scale};
        pairs[at] = entry;
    }
    if (IS_INTEGER && at < (TAPS + 1) / 2 * 2 * CHANNELS) {
        int tap = at / (2 * CHANNELS) * 2, part = at % (2 * CHANNELS);
        short_weights[at] = short_weight(weights, tap, part) | short_weight(weights, tap + 1, part) << 16;
    }
}
