/* Naive: every pair reads its point from global memory and adds to a global counter.
 * Layout:  double points[size][3] -> int64 counts[bucket], which start at zero.
 * Mapping: a thread owns a point, and pairs it with each later one. */
#include "kernels/sdh/exact.h"

KERNEL void BLOCK_LIMIT(BLOCK_SIZE)
    count_naive(GLOBAL const struct triple *RESTRICT points, GLOBAL const struct sdh_frame *RESTRICT frame,
                GLOBAL int64_t *counts, int size)
{
    int64_t i = frame->first_row + block_index() * BLOCK_SIZE + thread_index();
    if (i >= frame->end_row)
        return;
    struct triple own = points[i];
    for (int64_t j = i + 1; j < size; j++)
        atomic_add_i64(&counts[exact_bucket(own, points[j], frame)], 1);
}
