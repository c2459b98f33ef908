/* The on-chip FFT as the signal-processing blocks use it: 16 points in a thread, and FRAMES frames in a
 * block. Requires: FFT_SIZE is a power of two from 16 to 8192, and BLOCK_SIZE a multiple of LANES. */
#pragma once

#define POINTS 16
#include "kernels/dsp/numbers.h"
#include "kernels/fft.h"

#define FRAMES (BLOCK_SIZE / LANES)

#ifdef __CUDACC__
#define FFT_BOUNDS __launch_bounds__(BLOCK_SIZE, (RESIDENT_THREADS + BLOCK_SIZE - 1) / BLOCK_SIZE)
#else
#define FFT_BOUNDS BLOCK_LIMIT(BLOCK_SIZE)
#endif

/* `shared` holds PADDED(FRAMES * FFT_SIZE) elements. */
INLINE void transform_in_block(cf points[POINTS], IN_SHARED shared_type *shared,
                               GLOBAL const cf *RESTRICT twiddles)
{
    unsigned thread = thread_index();
    transform(points, shared + PADDED(thread / LANES * FFT_SIZE), twiddles, thread % LANES);
}
