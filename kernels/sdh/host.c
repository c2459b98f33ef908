#include "kernels/sdh/host.h"

#include <stdlib.h>

#include "kernels/clones.h"
#include "kernels/sdh/screen.h"

ALWAYS_INLINE float separation(float a, float b, float period, bool is_periodic)
{
    float gap = fabsf(a - b), to_image = period - gap;
    return is_periodic && to_image < gap ? to_image : gap;
}

ALWAYS_INLINE void screen_strip(const struct sdh_input *input, const float *axes, int64_t i, int64_t first,
                                int count, uint32_t *buckets, bool is_periodic)
{
    struct screen screen = screen_of(input->buckets, is_periodic);
    uint32_t one = 1u << screen.fraction_bits, sure_bits = one - 2 * (uint32_t)screen.margin,
             doubtful = (uint32_t)input->buckets;
    float offset = (float)((1 << 23) + screen.margin) / (float)one, period[3];
    for (int axis = 0; axis < 3; axis++)
        period[axis] = (float)(input->frame.extent[axis] / input->frame.width);
    const float *xs = axes, *ys = xs + input->size, *zs = ys + input->size;
    float own_x = xs[i], own_y = ys[i], own_z = zs[i];
#pragma omp simd
    for (int k = 0; k < count; k++) {
        float x = separation(own_x, xs[first + k], period[0], is_periodic),
              y = separation(own_y, ys[first + k], period[1], is_periodic),
              z = separation(own_z, zs[first + k], period[2], is_periodic);
        uint32_t fixed = (uint32_t)(int32_t)((sqrtf(x * x + y * y + z * z) + offset) * (float)one);
        buckets[k] = fixed & sure_bits ? (fixed & 0x7FFFFF) >> screen.fraction_bits : doubtful;
    }
}

SIMD_CLONES static void guess(const struct sdh_input *input, const void *axes, int64_t i, int64_t first,
                              int count, uint32_t *buckets)
{
    if (input->is_periodic)
        screen_strip(input, axes, i, first, count, buckets, true);
    else
        screen_strip(input, axes, i, first, count, buckets, false);
}

bool sdh_count_on_host(const struct sdh_input *input, int64_t *counts)
{
    if (input->buckets > SCREEN_BUCKETS_MAX)
        return sdh_count_threaded(input, NULL, NULL, counts);
    const struct sdh_frame *frame = &input->frame;
    float *axes = malloc((size_t)input->size * 3 * sizeof *axes);
    if (!axes)
        return false;
    for (int64_t i = 0; i < input->size; i++)
        for (int axis = 0; axis < 3; axis++)
            axes[axis * input->size + i] =
                (float)((input->points[3 * i + axis] - frame->low[axis] - frame->extent[axis] / 2) /
                        frame->width);
    bool ok = sdh_count_threaded(input, guess, axes, counts);
    free(axes);
    return ok;
}
