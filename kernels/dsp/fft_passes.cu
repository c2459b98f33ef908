/* FFTs of any size, and what goes before and after them, each a pass over memory. A thread owns a point. */
#include "kernels/dsp/numbers.h"

/* Cuts frames that start `hop` apart from a signal, rotates each, and weights it if asked. */
KERNEL void gather(GLOBAL const float *in, GLOBAL cf *out, GLOBAL const cf *weights, int points, int size,
                   int is_complex, int start, int end, int hop, int rotation, int is_weighted)
{
    int at = (int)block_index() * BLOCK_SIZE + thread_index(), k = at % size;
    if (at >= points)
        return;
    cf value = sample_at(in, is_complex, start + at / size * hop + (k + rotation) % size, end);
    out[at] = is_weighted ? product(value, weights[k]) : value;
}

/* A Stockham pass, from transforms of length `done` to ones `radix` times as long. roots[size] go once round
 * the circle. */
KERNEL void pass(GLOBAL const cf *in, GLOBAL cf *out, GLOBAL const cf *roots, int points, int size, int done,
                 int radix)
{
    int at = (int)block_index() * BLOCK_SIZE + thread_index(), k = at % size, length = done * radix;
    if (at >= points)
        return;
    int from = at - k + k / length * done + k % done, step = k % length * (size / length);
    real re = 0, im = 0;
    for (int n = 0, root = 0; n < radix; n++, root = (root + step) % size) {
        cf term = product(in[from + n * (size / radix)], roots[root]);
        re += term.x;
        im += term.y;
    }
    out[at] = pair((float)re, (float)im);
}

/* Keeps the last `hop` points of each frame, reading it backwards, which makes a forward FFT a reverse one.
 */
KERNEL void scatter(GLOBAL const cf *in, GLOBAL float *out, int count, int size, int is_complex, int hop,
                    int skip, int decimation)
{
    int at = (int)block_index() * BLOCK_SIZE + thread_index();
    if (at < count)
        sample_keep(out, is_complex, at, skip, decimation, in[at / hop * size + (hop - at % hop) % size]);
}
