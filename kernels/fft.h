/* A forward FFT that never leaves the chip: Stockham passes of radix POINTS, joined through shared memory. A
 * pass is levels of radix 2 in registers, whose butterflies take six multiply-adds with their twiddles.
 * Mapping:  LANES threads own a frame; lane t holds points t, t + LANES, ... both before and after.
 * Layout:   twiddles[length + k] = exp(-pi i k / length), for each power of two `length` and each k under it.
 * Requires: FFT_SIZE and POINTS are powers of two, with POINTS from 4 to 32 and FFT_SIZE from POINTS to its
 *           fourth power. With IS_SPLIT, real and imaginary parts take turns in half the shared memory. */
#pragma once

#include "kernels/complex.h"

#define LANES (FFT_SIZE / POINTS)
#define PADDED(at) ((at) + (at) / (IS_SPLIT ? 2 * POINTS : POINTS))

#if IS_SPLIT
typedef float shared_type;
#else
typedef cf shared_type;
#endif

/* Among the lanes of a frame. Every thread of the block must call it. */
INLINE void sync_frame(void)
{
#if defined(__CUDACC__) && LANES <= 32
    __syncwarp();
#else
    sync_block();
#endif
}

/* -i a: a quarter turn back. */
INLINE cf quartered(cf a)
{
    return pair(a.y, -a.x);
}

/* exp(-pi i n / 16), for a constant n under 16. */
INLINE cf constant_twiddle(int n)
{
    const float cosines[9] = {
        1, 0.980785280f, 0.923879533f, 0.831469612f, 0.707106781f, 0.555570233f, 0.382683432f, 0.195090322f,
        0};
    cf twiddle = pair(cosines[n % 8], -cosines[8 - n % 8]);
    return n < 8 ? twiddle : quartered(twiddle);
}

/* a + twiddle b, and a - twiddle b. */
INLINE void butterfly(cf a, cf b, cf twiddle, cf *sum, cf *difference)
{
    *sum = pair(fmaf(twiddle.x, b.x, fmaf(-twiddle.y, b.y, a.x)),
                fmaf(twiddle.x, b.y, fmaf(twiddle.y, b.x, a.y)));
    *difference = pair(fmaf(2.0f, a.x, -sum->x), fmaf(2.0f, a.y, -sum->y));
}

/* Extends transforms of length `done`, a constant, as far as a thread's points allow. */
INLINE void butterflies(cf points[POINTS], GLOBAL const cf *RESTRICT twiddles, unsigned lane, int done)
{
    int radix = FFT_SIZE / done < POINTS ? FFT_SIZE / done : POINTS;
    twiddles += lane % done;
    UNROLL
    for (int level = 0; level < 5; level++) {
        int joined = 1 << level, apart = POINTS / 2 >> level, length = done * joined;
        if (joined >= radix)
            continue;
        cf next[POINTS];
        UNROLL
        for (int n = 0; n < POINTS / 2; n++) {
            int j = n / apart, k = n % (POINTS / radix) * LANES + j * done, middle = length / 2;
            cf a = points[n + j * apart], b = points[n + j * apart + apart];
            if (done > 1) {
                cf twiddle = twiddles[length + k % middle];
                butterfly(a, b, k < middle ? twiddle : quartered(twiddle), &next[n], &next[n + POINTS / 2]);
            } else if (k == 0 || k == middle) {
                b = k == 0 ? b : quartered(b);
                next[n] = pair(a.x + b.x, a.y + b.y);
                next[n + POINTS / 2] = pair(a.x - b.x, a.y - b.y);
            } else {
                butterfly(a, b, constant_twiddle(k * 16 / length), &next[n], &next[n + POINTS / 2]);
            }
        }
        UNROLL
        for (int n = 0; n < POINTS; n++)
            points[n] = next[n];
    }
}

/* Takes the results of a whole pass, transforms of length `done`, to the lanes that need them. */
INLINE void exchange(cf points[POINTS], IN_SHARED shared_type *frame, unsigned lane, unsigned done)
{
    unsigned before = done / POINTS, to = lane / before * done + lane % before;
    UNROLL
    for (int part = 0; part <= IS_SPLIT; part++) {
        sync_frame();
        UNROLL
        for (int n = 0; n < POINTS; n++)
#if IS_SPLIT
            frame[PADDED(to) + PADDED(n * before)] = part ? points[n].y : points[n].x;
#else
            frame[PADDED(to) + PADDED(n * before)] = points[n];
#endif
        sync_frame();
        UNROLL
        for (int n = 0; n < POINTS; n++) {
            shared_type value = frame[PADDED(lane) + PADDED(n * LANES)];
#if IS_SPLIT
            points[n] = part ? pair(points[n].x, value) : pair(value, points[n].y);
#else
            points[n] = value;
#endif
        }
    }
}

/* `frame` is PADDED(FFT_SIZE) elements of shared memory, which hold anything before and after. */
INLINE void transform(cf points[POINTS], IN_SHARED shared_type *frame, GLOBAL const cf *RESTRICT twiddles,
                      unsigned lane)
{
    butterflies(points, twiddles, lane, 1);
#if FFT_SIZE > POINTS
    exchange(points, frame, lane, POINTS);
    butterflies(points, twiddles, lane, POINTS);
#endif
#if FFT_SIZE > POINTS * POINTS
    exchange(points, frame, lane, POINTS * POINTS);
    butterflies(points, twiddles, lane, POINTS * POINTS);
#endif
#if FFT_SIZE > POINTS * POINTS * POINTS
    exchange(points, frame, lane, POINTS * POINTS * POINTS);
    butterflies(points, twiddles, lane, POINTS * POINTS * POINTS);
#endif
}
