/* Window, shift and FFT in one pass over memory. A reverse FFT is a forward one between conjugates.
 * Layout:   cf in[frames][FFT_SIZE] -> cf out[frames][FFT_SIZE].
 * Requires: rotation is 0 or half a frame. */
#include "kernels/dsp/fft_shared.h"

KERNEL void FFT_BOUNDS fft_frames(GLOBAL const cf *RESTRICT in, GLOBAL cf *RESTRICT out,
                                  GLOBAL const float *RESTRICT weights, GLOBAL const cf *RESTRICT twiddles,
                                  int frames, int rotation, float im_sign)
{
    SHARED shared_type shared[PADDED(FRAMES * FFT_SIZE)];
    int frame = (int)block_index() * FRAMES + thread_index() / LANES, lane = thread_index() % LANES;
    int first = min(frame, frames - 1) * FFT_SIZE + lane;
    GLOBAL const cf *halves[2] = {in + first + rotation, in + first + FFT_SIZE / 2 - rotation};
    weights += lane;
    out += first;
    cf points[16];
    UNROLL
    for (int n = 0; n < 16; n++) {
        cf sample = halves[n / 8][n % 8 * LANES];
        points[n] = pair(sample.x * weights[n * LANES], sample.y * weights[n * LANES] * im_sign);
    }
    transform_in_block(points, shared, twiddles);
    UNROLL
    for (int n = 0; n < 16; n++)
        if (frame < frames)
            out[n * LANES] = pair(points[n].x, points[n].y * im_sign);
}
