/* An overlap-save filter in one pass over memory: FFT, product with the response, and FFT back.
 * Mapping: frame f reads FFT_SIZE samples, and yields the last `hop` of them, from sample f * hop on. */
#include "kernels/dsp/fft_shared.h"

KERNEL void FFT_BOUNDS fft_filter(GLOBAL const float *RESTRICT in, GLOBAL float *RESTRICT out,
                                  GLOBAL const cf *RESTRICT response, GLOBAL const cf *RESTRICT twiddles,
                                  int lead, int count, int hop, int skip)
{
    SHARED shared_type shared[PADDED(FRAMES * FFT_SIZE)];
    int frame = (int)block_index() * FRAMES + thread_index() / LANES, lane = thread_index() % LANES;
    int first = frame * hop - (FFT_SIZE - hop) + lane;
    cf points[16];
    UNROLL
    for (int n = 0; n < 16; n++) {
        unsigned at = lead + first + n * LANES; /* one before the signal wraps round to far past its end */
        points[n] = at < (unsigned)(lead + count) ? sample_of(in, HAS_COMPLEX_INPUT, at) : pair(0, 0);
    }
    transform_in_block(points, shared, twiddles);
    UNROLL
    for (int n = 0; n < 16; n++)
        points[n] = conjugated(product(points[n], response[lane + n * LANES]));
    transform_in_block(points, shared, twiddles);
    UNROLL
    for (int n = 0; n < 16; n++) {
        int at = first + n * LANES;
        if (at >= frame * hop && at < count)
            sample_keep(out, HAS_COMPLEX_INPUT || HAS_COMPLEX_TAPS, at, skip, DECIMATION,
                        conjugated(points[n]));
    }
}
