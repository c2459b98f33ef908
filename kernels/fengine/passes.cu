/* The F-engine as passes over memory, around an FFT of any size. A thread owns a point.
 * Layout: voltages -> cf frames[frame][CHANNELS] -> the FFT -> the X-engine's samples.
 *         A launch has `points` points, of the frames from `first_frame` on in [stream][spectrum]. */
#include "kernels/fengine/rounding.h"

KERNEL void BLOCK_LIMIT(BLOCK_SIZE) filter(JOB_PARAMETERS, GLOBAL const float *RESTRICT weights,
                                           GLOBAL cf *RESTRICT frames, int64_t first_frame, int points)
{
    int at = (int)block_index() * BLOCK_SIZE + thread_index(), point = at % CHANNELS;
    if (at >= points)
        return;
    int64_t frame = first_frame + at / CHANNELS;
    int64_t first_part = first_part_of(steering, row_parts, spectra, frame / spectra, frame % spectra);
    cf sum = pair(0, 0);
    for (int tap = 0; tap < TAPS; tap++)
        sum = add_weighted(sum, point_at(voltages, first_part + tap * FRAME_PARTS, point),
                           weights_at(weights, tap, point));
    frames[at] = sum;
}

KERNEL void BLOCK_LIMIT(BLOCK_SIZE)
    round_bins(JOB_PARAMETERS, OUTPUT_PARAMETERS, GLOBAL const float *RESTRICT gains,
               GLOBAL const cf *RESTRICT frames, int64_t first_frame, int points)
{
    int at = (int)block_index() * BLOCK_SIZE + thread_index(), channel = at % CHANNELS;
    if (at >= points)
        return;
    int64_t frame = first_frame + at / CHANNELS;
    uint32_t stream = frame / spectra, spectrum = frame % spectra;
    frames += at - channel;
    cf bin = frames[COMPLEX ? (channel + CHANNELS - CHANNELS / 2) % CHANNELS : channel];
    if (!COMPLEX) {
        cf mirror = frames[(CHANNELS - channel) % CHANNELS];
        part_bins(&bin, &mirror, exact_phasor(-channel, 2 * CHANNELS));
    }
    struct rounder rounder = rounder_of(lost, steering, spectra, stream, spectrum);
    out[stream_offset(stream) + spectrum * spectrum_stride + channel * channel_stride] =
        round_bin(&rounder, bin, gains[stream * CHANNELS + channel] * GAIN_SCALE, channel);
    if (clipped_of(&rounder, 1))
        atomic_add_u32(clipped + stream / BANDS, 1u);
}

/* For kernels/dsp/fft_passes.cu. */
KERNEL void BLOCK_LIMIT(BLOCK_SIZE) make_roots(GLOBAL cf *roots)
{
    int k = (int)block_index() * BLOCK_SIZE + thread_index();
    if (k < CHANNELS)
        roots[k] = exact_phasor(-k, CHANNELS);
}
