/* A forward FFT that never leaves the chip: Stockham passes of radix 16, joined through shared memory.
 * Mapping:  LANES threads own a frame; lane t holds points t, t + LANES, ... both before and after.
 * Layout:   for the pass that extends transforms of length `done`, twiddles[done * r + k] turns input r of
 *           butterfly k.
 * Requires: FFT_SIZE is a power of two from 16 to 8192, and BLOCK_SIZE a multiple of LANES. With IS_SPLIT,
 *           real and imaginary parts take turns in half the shared memory. */
#pragma once

#include "kernels/dsp/numbers.h"

#define LANES (FFT_SIZE / 16)
#define FRAMES (BLOCK_SIZE / LANES)
#define PADDED(at) ((at) + (at) / (IS_SPLIT ? 32 : 16))

#if IS_SPLIT
typedef float shared_type;
#else
typedef cf shared_type;
#endif

#ifdef __CUDACC__
#define FFT_BOUNDS __launch_bounds__(BLOCK_SIZE, (RESIDENT_THREADS + BLOCK_SIZE - 1) / BLOCK_SIZE)
#else
#define FFT_BOUNDS BLOCK_LIMIT(BLOCK_SIZE)
#endif

/* a exp(-2 pi i n / 16), for a constant n under 8. */
INLINE cf turned(cf a, int n)
{
    const float near = 0.92387953251128674f, middle = 0.70710678118654752f, far = 0.38268343236508977f;
    cf b = n >= 4 ? pair(a.y, -a.x) : a;
    n %= 4;
    return n == 0 ? b
                  : product(b, n == 1   ? pair(near, -far)
                               : n == 2 ? pair(middle, -middle)
                                        : pair(far, -near));
}

/* 16 / radix transforms in registers, of points that lie 16 / radix apart. */
INLINE void butterflies(cf points[16], int radix)
{
    UNROLL
    for (int level = 0; level < 4; level++) {
        int done = 1 << level, apart = 8 >> level;
        if (done >= radix)
            continue;
        cf next[16];
        UNROLL
        for (int n = 0; n < 8; n++) {
            int k = n / apart, from = n + k * apart;
            cf a = points[from], b = turned(points[from + apart], k * apart);
            next[n] = pair(a.x + b.x, a.y + b.y);
            next[n + 8] = pair(a.x - b.x, a.y - b.y);
        }
        UNROLL
        for (int n = 0; n < 16; n++)
            points[n] = next[n];
    }
}

/* Takes the results of a pass of radix 16 to the lanes that need them. */
INLINE void exchange(cf points[16], IN_SHARED shared_type *shared, unsigned done)
{
    unsigned thread = thread_index(), lane = thread % LANES, frame = thread / LANES * FFT_SIZE;
    unsigned before = done / 16, to = frame + lane / before * done + lane % before;
    UNROLL
    for (int part = 0; part <= IS_SPLIT; part++) {
        sync_block();
        UNROLL
        for (int n = 0; n < 16; n++)
#if IS_SPLIT
            shared[PADDED(to) + PADDED(n * before)] = part ? points[n].y : points[n].x;
#else
            shared[PADDED(to) + PADDED(n * before)] = points[n];
#endif
        sync_block();
        UNROLL
        for (int n = 0; n < 16; n++) {
            shared_type value = shared[PADDED(frame + lane) + PADDED(n * LANES)];
#if IS_SPLIT
            points[n] = part ? pair(points[n].x, value) : pair(value, points[n].y);
#else
            points[n] = value;
#endif
        }
    }
}

INLINE void extend(cf points[16], IN_SHARED shared_type *shared, GLOBAL const cf *RESTRICT twiddles, int done)
{
    int radix = FFT_SIZE / done < 16 ? FFT_SIZE / done : 16, apart = 16 / radix;
    twiddles += (unsigned)thread_index() % LANES % done;
    exchange(points, shared, done);
    UNROLL
    for (int n = 0; n < 16; n++)
        if (n >= apart)
            points[n] = product(points[n], twiddles[done * (n / apart) + n % apart * LANES]);
    butterflies(points, radix);
}

INLINE void transform(cf points[16], IN_SHARED shared_type *shared, GLOBAL const cf *RESTRICT twiddles)
{
    butterflies(points, 16);
#if FFT_SIZE > 16
    extend(points, shared, twiddles, 16);
#endif
#if FFT_SIZE > 256
    extend(points, shared, twiddles, 256);
#endif
#if FFT_SIZE > 4096
    extend(points, shared, twiddles, 4096);
#endif
}
