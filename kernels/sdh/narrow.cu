/* Rounds the points to float, in bucket widths from the middle of their box.
 * Layout:  double points[size][3] -> float narrow[size][4], the last unused.
 * Mapping: a thread owns one value of the output. */
#include "kernels/floats.h"
#include "kernels/sdh/frame.h"

KERNEL void narrow_points(GLOBAL const double *RESTRICT points, GLOBAL const struct sdh_frame *RESTRICT frame,
                          GLOBAL float *RESTRICT narrow, int size)
{
    int64_t at = block_index() * NARROW_THREADS + thread_index(), i = at / 4;
    int axis = min((int)(at % 4), 2);
    if (i < size)
        narrow[at] =
            (float)((points[3 * i + axis] - frame->low[axis] - frame->extent[axis] / 2) / frame->width);
}
