#include "reference/xengine.h"

#include <string.h>

static inline void add_product(int64_t visibility[2], struct xengine_sample a, struct xengine_sample b)
{
    visibility[0] += a.re * b.re + a.im * b.im;
    visibility[1] += a.im * b.re - a.re * b.im;
}

void xengine_reference(const struct xengine_shape *shape, const uint8_t *input, int64_t first_channel,
                       int64_t count, int64_t *output)
{
    const struct xengine_shape size = *shape;
    output += 2 * first_channel * xengine_baselines(&size);
    memset(output, 0, (size_t)(2 * count * xengine_baselines(&size)) * sizeof *output);
    for (int64_t spectrum = 0; spectrum < size.spectra; spectrum++) {
        int64_t *visibility = output;
        for (int64_t channel = first_channel; channel < first_channel + count; channel++)
            for (int64_t i = 0; i < size.antennas; i++) {
                struct xengine_sample a = xengine_sample_at(&size, input, spectrum, i, channel);
                for (int64_t j = i; j < size.antennas; j++, visibility += 2)
                    add_product(visibility, a, xengine_sample_at(&size, input, spectrum, j, channel));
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
