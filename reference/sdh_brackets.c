#include "reference/sdh_brackets.h"

#include <math.h>
#include <stdlib.h>

#include "kernels/clones.h"

/* Thousands of times the roundings in double, here and in the reference. */
static const double CLEARANCE = 1e-12;

ALWAYS_INLINE double separation(double a, double b, double period)
{
    double gap = fabs(a - b), to_image = period - gap;
    return to_image < gap ? to_image : gap;
}

SIMD_CLONES static void bracket(const struct sdh_input *input, const void *axes, int64_t i, int64_t first,
                                int count, uint32_t *buckets)
{
    const double *xs = axes, *ys = xs + input->size, *zs = ys + input->size;
    double own_x = xs[i], own_y = ys[i], own_z = zs[i], period[3];
    double scale = 1 / (input->frame.width * input->frame.width), unsure = (double)input->buckets;
    for (int axis = 0; axis < 3; axis++)
        period[axis] = input->is_periodic ? input->frame.extent[axis] : INFINITY;
#pragma omp simd
    for (int k = 0; k < count; k++) {
        double x = separation(own_x, xs[first + k], period[0]),
               y = separation(own_y, ys[first + k], period[1]),
               z = separation(own_z, zs[first + k], period[2]), square = (x * x + y * y + z * z) * scale;
        double low = (int32_t)sqrtf((float)square), high = low + 1;
        double above = square >= low * low * (1 + CLEARANCE) ? low : unsure;
        buckets[k] = (uint32_t)(int32_t)(square < high * high * (1 - CLEARANCE) ? above : unsure);
    }
}

bool sdh_count_by_brackets(const struct sdh_input *input, int64_t *counts)
{
    double *axes = malloc((size_t)input->size * 3 * sizeof *axes);
    if (!axes)
        return false;
    for (int64_t i = 0; i < input->size; i++)
        for (int axis = 0; axis < 3; axis++)
            axes[axis * input->size + i] = input->points[3 * i + axis];
    bool ok = sdh_count_threaded(input, bracket, axes, counts);
    free(axes);
    return ok;
}
