/* The X-engine's right answer, in plain C.
 *
 * Input:  samples in one of the layouts below. At 4 bits a sample is one byte, the real part in the high
 *         nibble; at 8 bits it is two bytes, the real part first. Parts are two's complement.
 * Output: [channel][visibility][re, im], V(i,j) = sum over spectra of x_i conj(x_j), in one of the orders
 *         below, as int64 or int32. */
#pragma once

#include "harness/base/common.h"

/* The input's axes, slowest first. With POL, inputs 2k and 2k + 1 are interleaved innermost. */
enum xengine_layout {
    LAYOUT_TIME_INPUT_CHANNEL,
    LAYOUT_TIME_CHANNEL_INPUT,
    LAYOUT_CHANNEL_INPUT_TIME,
    LAYOUT_INPUT_CHANNEL_TIME,
    LAYOUT_CHANNEL_INPUT_TIME_POL,
    LAYOUT_INPUT_CHANNEL_TIME_POL,
};

enum xengine_order {
    ORDER_UPPER, /* (0,0), (0,1), ... (1,1), ... */
    ORDER_XGPU,  /* [station a][station b <= a][pol of a][pol of b]; station k is inputs 2k and 2k + 1 */
};

/* In the order of the enums. Each ends with NULL. */
extern const char *const xengine_layout_names[], *const xengine_order_names[];

struct xengine_shape {
    int64_t antennas, channels, spectra;
    int bits;
    enum xengine_layout layout;
    enum xengine_order order;
    bool has_narrow_sums; /* int32 */
};

struct xengine_sample {
    int re, im;
};

/* In samples. Input i is at (i / 2) station + (i % 2) pol. */
struct xengine_strides {
    int64_t spectrum, channel, station, pol;
};

static inline int64_t xengine_baselines(const struct xengine_shape *shape)
{
    return shape->antennas * (shape->antennas + 1) / 2;
}

static inline int64_t xengine_spectrum_bytes(const struct xengine_shape *shape)
{
    return shape->antennas * shape->channels * shape->bits / 4;
}

/* True if a run of spectra is a run of bytes. In the other layouts the strides depend on shape->spectra. */
static inline bool xengine_is_time_major(const struct xengine_shape *shape)
{
    return shape->layout <= LAYOUT_TIME_CHANNEL_INPUT;
}

static inline bool xengine_interleaves_pols(const struct xengine_shape *shape)
{
    return shape->layout >= LAYOUT_CHANNEL_INPUT_TIME_POL;
}

static inline struct xengine_strides xengine_strides(const struct xengine_shape *shape)
{
    int64_t inputs = shape->antennas, channels = shape->channels, spectra = shape->spectra;
    switch (shape->layout) {
    case LAYOUT_TIME_CHANNEL_INPUT:
        return (struct xengine_strides){channels * inputs, inputs, 2, 1};
    case LAYOUT_CHANNEL_INPUT_TIME:
        return (struct xengine_strides){1, inputs * spectra, 2 * spectra, spectra};
    case LAYOUT_INPUT_CHANNEL_TIME:
        return (struct xengine_strides){1, spectra, 2 * channels * spectra, channels * spectra};
    case LAYOUT_CHANNEL_INPUT_TIME_POL:
        return (struct xengine_strides){2, inputs * spectra, 2 * spectra, 1};
    case LAYOUT_INPUT_CHANNEL_TIME_POL:
        return (struct xengine_strides){2, 2 * spectra, 2 * channels * spectra, 1};
    default:
        return (struct xengine_strides){inputs * channels, 1, 2 * channels, channels};
    }
}

static inline int64_t xengine_index_by(const struct xengine_strides *strides, int64_t spectrum,
                                       int64_t antenna, int64_t channel)
{
    return spectrum * strides->spectrum + channel * strides->channel + (antenna >> 1) * strides->station +
           (antenna & 1) * strides->pol;
}

static inline int64_t xengine_sample_index(const struct xengine_shape *shape, int64_t spectrum,
                                           int64_t antenna, int64_t channel)
{
    struct xengine_strides strides = xengine_strides(shape);
    return xengine_index_by(&strides, spectrum, antenna, channel);
}

static inline struct xengine_sample xengine_unpack(const uint8_t *input, int bits, int64_t index)
{
    if (bits == 8)
        return (struct xengine_sample){(input[2 * index] ^ 128) - 128, (input[2 * index + 1] ^ 128) - 128};
    return (struct xengine_sample){((input[index] >> 4) ^ 8) - 8, ((input[index] & 15) ^ 8) - 8};
}

static inline struct xengine_sample xengine_sample_at(const struct xengine_shape *shape, const uint8_t *input,
                                                      int64_t spectrum, int64_t antenna, int64_t channel)
{
    return xengine_unpack(input, shape->bits, xengine_sample_index(shape, spectrum, antenna, channel));
}

/* Of one channel. xGPU's order has both V(2k, 2k + 1) and its conjugate. */
static inline int64_t xengine_visibilities(const struct xengine_shape *shape)
{
    return xengine_baselines(shape) + (shape->order == ORDER_XGPU ? shape->antennas / 2 : 0);
}

/* The number of integers in the output. */
static inline int64_t xengine_output_values(const struct xengine_shape *shape)
{
    return 2 * shape->channels * xengine_visibilities(shape);
}

static inline int64_t xengine_output_bytes(const struct xengine_shape *shape)
{
    return xengine_output_values(shape) * (shape->has_narrow_sums ? 4 : 8);
}

/* True if the output is int64 in ORDER_UPPER. */
static inline bool xengine_has_plain_output(const struct xengine_shape *shape)
{
    return shape->order == ORDER_UPPER && !shape->has_narrow_sums;
}

/* The most spectra whose sums the output holds, whatever the samples. */
static inline int64_t xengine_spectra_max(const struct xengine_shape *shape)
{
    return (shape->has_narrow_sums ? INT32_MAX : INT64_MAX) >> (2 * shape->bits - 1);
}

/* True if the output has V(i,j). If not, it has its conjugate V(j,i). */
static inline bool xengine_has_visibility(const struct xengine_shape *shape, int64_t i, int64_t j)
{
    return shape->order == ORDER_XGPU ? j / 2 <= i / 2 : i <= j;
}

/* Where the real part of such a V(i,j) is among the output's integers. The imaginary part follows. */
static inline int64_t xengine_visibility_index(const struct xengine_shape *shape, int64_t channel, int64_t i,
                                               int64_t j)
{
    int64_t place = shape->order == ORDER_XGPU ? 4 * (i / 2 * (i / 2 + 1) / 2 + j / 2) + 2 * (i % 2) + j % 2
                                               : i * (2 * shape->antennas - i - 1) / 2 + j;
    return 2 * (channel * xengine_visibilities(shape) + place);
}

static inline int64_t xengine_output_at(const struct xengine_shape *shape, const void *output, int64_t index)
{
    return shape->has_narrow_sums ? ((const int32_t *)output)[index] : ((const int64_t *)output)[index];
}

/* Any V(i,j) of an output, as [re, im]. */
static inline void xengine_read_visibility(const struct xengine_shape *shape, const void *output,
                                           int64_t channel, int64_t i, int64_t j, int64_t visibility[2])
{
    bool is_there = xengine_has_visibility(shape, i, j);
    int64_t index = xengine_visibility_index(shape, channel, is_there ? i : j, is_there ? j : i);
    uint64_t im = (uint64_t)xengine_output_at(shape, output, index + 1);
    visibility[0] = xengine_output_at(shape, output, index);
    visibility[1] = (int64_t)(is_there ? im : -im);
}

/* Copies int64 visibilities in ORDER_UPPER into the shape's own order and width. */
void xengine_reorder(const struct xengine_shape *shape, const int64_t *all_upper, void *output);

/* Adds one output of this shape to another. */
void xengine_add_output(const struct xengine_shape *shape, const void *more, void *sums);

/* Writes the visibilities of `count` channels from `first_channel` on, at their places in an output of int64
 * in ORDER_UPPER. */
void xengine_reference(const struct xengine_shape *shape, const uint8_t *input, int64_t first_channel,
                       int64_t count, int64_t *output);

/* One visibility, as [re, im]. */
void xengine_reference_one(const struct xengine_shape *shape, const uint8_t *input, int64_t channel,
                           int64_t i, int64_t j, int64_t visibility[2]);
