#include "reference/xengine.h"

#include <string.h>

const char *const xengine_layout_names[] = {"time,input,channel",
                                            "time,channel,input",
                                            "channel,input,time",
                                            "input,channel,time",
                                            "channel,input,time,pol",
                                            "input,channel,time,pol",
                                            NULL};
const char *const xengine_order_names[] = {"upper", "xgpu", NULL};

static void put_visibility(const struct xengine_shape *shape, void *output, int64_t index, int64_t re,
                           int64_t im)
{
    if (shape->has_narrow_sums)
        memcpy((int32_t *)output + index, (int32_t[]){(int32_t)re, (int32_t)im}, 2 * sizeof(int32_t));
    else
        memcpy((int64_t *)output + index, (int64_t[]){re, im}, 2 * sizeof(int64_t));
}

void xengine_reorder(const struct xengine_shape *shape, const int64_t *all_upper, void *output)
{
#pragma omp parallel for if (xengine_output_values(shape) > 1 << 16)
    for (int64_t channel = 0; channel < shape->channels; channel++) {
        const int64_t *upper = all_upper + 2 * channel * xengine_baselines(shape);
        for (int64_t i = 0; i < shape->antennas; i++)
            for (int64_t j = i; j < shape->antennas; j++, upper += 2) {
                if (xengine_has_visibility(shape, i, j))
                    put_visibility(shape, output, xengine_visibility_index(shape, channel, i, j), upper[0],
                                   upper[1]);
                if (i != j && xengine_has_visibility(shape, j, i))
                    put_visibility(shape, output, xengine_visibility_index(shape, channel, j, i), upper[0],
                                   -upper[1]);
            }
    }
}

void xengine_add_output(const struct xengine_shape *shape, const void *more, void *sums)
{
    int64_t values = xengine_output_values(shape);
    for (int64_t n = 0; shape->has_narrow_sums && n < values; n++)
        ((uint32_t *)sums)[n] += ((const uint32_t *)more)[n];
    for (int64_t n = 0; !shape->has_narrow_sums && n < values; n++)
        ((int64_t *)sums)[n] += ((const int64_t *)more)[n];
}

static inline void add_product(int64_t visibility[2], struct xengine_sample a, struct xengine_sample b)
{
    visibility[0] += a.re * b.re + a.im * b.im;
    visibility[1] += a.im * b.re - a.re * b.im;
}

void xengine_reference(const struct xengine_shape *shape, const uint8_t *input, int64_t first_channel,
                       int64_t count, int64_t *output)
{
    const struct xengine_shape size = *shape;
    const struct xengine_strides strides = xengine_strides(shape);
    output += 2 * first_channel * xengine_baselines(&size);
    memset(output, 0, (size_t)(2 * count * xengine_baselines(&size)) * sizeof *output);
    for (int64_t spectrum = 0; spectrum < size.spectra; spectrum++) {
        int64_t *visibility = output;
        for (int64_t channel = first_channel; channel < first_channel + count; channel++)
            for (int64_t i = 0; i < size.antennas; i++) {
                struct xengine_sample a =
                    xengine_unpack(input, size.bits, xengine_index_by(&strides, spectrum, i, channel));
                for (int64_t j = i; j < size.antennas; j++, visibility += 2)
                    add_product(
                        visibility, a,
                        xengine_unpack(input, size.bits, xengine_index_by(&strides, spectrum, j, channel)));
            }
    }
}

void xengine_reference_one(const struct xengine_shape *shape, const uint8_t *input, int64_t channel,
                           int64_t i, int64_t j, int64_t visibility[2])
{
    visibility[0] = visibility[1] = 0;
    for (int64_t spectrum = 0; spectrum < shape->spectra; spectrum++)
        add_product(visibility, xengine_sample_at(shape, input, spectrum, i, channel),
                    xengine_sample_at(shape, input, spectrum, j, channel));
}
