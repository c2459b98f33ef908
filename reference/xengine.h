/* The X-engine's right answer, in plain C.
 *
 * Input:  [spectrum][antenna][channel]. At 4 bits a sample is one byte, the real part in the high nibble;
 *         at 8 bits it is two bytes, the real part first. Parts are two's complement.
 * Output: int64 [channel][baseline][re, im], V(i,j) = sum over spectra of x_i conj(x_j), with baselines
 *         in the order (0,0), (0,1), ... (1,1), ... */
#pragma once

#include "harness/base/common.h"

struct xengine_shape {
    int64_t antennas, channels, spectra;
    int bits;
};

struct xengine_sample {
    int re, im;
};

static inline int64_t xengine_baselines(const struct xengine_shape *shape)
{
    return shape->antennas * (shape->antennas + 1) / 2;
}

static inline int64_t xengine_spectrum_bytes(const struct xengine_shape *shape)
{
    return shape->antennas * shape->channels * shape->bits / 4;
}

/* The number of int64 in the output. */
static inline int64_t xengine_output_values(const struct xengine_shape *shape)
{
    return 2 * shape->channels * xengine_baselines(shape);
}

static inline struct xengine_sample xengine_sample_at(const struct xengine_shape *shape, const uint8_t *input,
                                                      int64_t spectrum, int64_t antenna, int64_t channel)
{
    int64_t index = (spectrum * shape->antennas + antenna) * shape->channels + channel;
    if (shape->bits == 8)
        return (struct xengine_sample){(input[2 * index] ^ 128) - 128, (input[2 * index + 1] ^ 128) - 128};
    return (struct xengine_sample){((input[index] >> 4) ^ 8) - 8, ((input[index] & 15) ^ 8) - 8};
}

/* Writes the visibilities of `count` channels from `first_channel` on, at their places in the output. */
void xengine_reference(const struct xengine_shape *shape, const uint8_t *input, int64_t first_channel,
                       int64_t count, int64_t *output);

/* One visibility, as [re, im]. */
void xengine_reference_one(const struct xengine_shape *shape, const uint8_t *input, int64_t channel,
                           int64_t i, int64_t j, int64_t visibility[2]);
