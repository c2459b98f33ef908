/* Adds up each target's row of terms or partial sums.
 * Layout:  rows[count][width] -> field[first + count].
 * Mapping: `group` neighbouring threads share a row. */
#include "kernels/holo/group.h"

KERNEL void BLOCK_LIMIT(BLOCK_SIZE)
    sum_rows(GLOBAL const struct phasor *RESTRICT rows, GLOBAL struct phasor *RESTRICT field, int width,
             int group, int first, int count)
{
    SHARED struct phasor scratch[BLOCK_SIZE];
    int at = (int)block_index() * BLOCK_SIZE + thread_index(), row = min(at / group, count - 1);
    struct phasor sum = {0, 0};
    for (int n = at % group; n < width; n += group) {
        sum.re += rows[row * width + n].re;
        sum.im += rows[row * width + n].im;
    }
    sum = group_sum(scratch, sum, group);
    if (at / group < count && at % group == 0)
        field[first + row] = sum;
}
