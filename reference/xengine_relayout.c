#include "reference/xengine_relayout.h"

#include <string.h>

#include "harness/base/weave.h"

enum {
    LINE_BYTES = 64,
    PLANES_AHEAD = 4
}; /* the processor does not foresee such strides, so they are prefetched */

/* In samples. Element n of an axis is at (n / 2) pair + (n % 2) odd. */
struct steps {
    int64_t pair, odd;
};

struct axis {
    int64_t count;
    struct steps from, to;
};

INLINE int64_t place(struct steps steps, int64_t n)
{
    return (n >> 1) * steps.pair + (n & 1) * steps.odd;
}

static bool is_contiguous(struct steps steps)
{
    return steps.pair == 2 && steps.odd == 1;
}

static struct axis even_axis(int64_t count, int64_t from_stride, int64_t to_stride)
{
    return (struct axis){count, {2 * from_stride, from_stride}, {2 * to_stride, to_stride}};
}

/* From element `first`, which is even, to the end of the axis. */
INLINE void copy_singly(struct axis axis, int64_t first, const uint8_t *from, uint8_t *to,
                        int64_t sample_bytes)
{
    from += place(axis.from, first) * sample_bytes;
    to += place(axis.to, first) * sample_bytes;
    for (int64_t n = first; n < axis.count;
         n += 2, from += axis.from.pair * sample_bytes, to += axis.to.pair * sample_bytes) {
        memcpy(to, from, (size_t)sample_bytes);
        if (n + 1 < axis.count)
            memcpy(to + axis.to.odd * sample_bytes, from + axis.from.odd * sample_bytes,
                   (size_t)sample_bytes);
    }
}

/* A square of vectors, which lie along `across` in the source and along `down` in the target. */
INLINE void transpose_square(struct axis across, struct axis down, const uint8_t *from, uint8_t *to,
                             int64_t sample_bytes)
{
    const int side = VECTOR_BYTES / (int)sample_bytes;
    bytes_t vectors[VECTOR_BYTES];
#pragma GCC unroll 16
    for (int n = 0; n < side; n++)
        memcpy(vectors + n, from + place(down.from, n) * sample_bytes, VECTOR_BYTES);
    unweave(vectors, side, sample_bytes);
#pragma GCC unroll 16
    for (int n = 0; n < side; n++)
        memcpy(to + place(across.to, n) * sample_bytes, vectors + n, VECTOR_BYTES);
}

/* The same for a source whose rows are `count` samples and follow each other with no gap. */
INLINE void deal_out(int count, struct axis across, int64_t rows, const uint8_t *from, uint8_t *to,
                     int64_t sample_bytes)
{
    for (int64_t at = 0; at < rows * sample_bytes; at += VECTOR_BYTES) {
        bytes_t vectors[VECTOR_BYTES];
        memcpy(vectors, from + at * count, (size_t)count * VECTOR_BYTES);
        unweave(vectors, count, sample_bytes);
#pragma GCC unroll 8
        for (int n = 0; n < count; n++)
            memcpy(to + place(across.to, n) * sample_bytes + at, vectors + n, VECTOR_BYTES);
    }
}

INLINE void copy_plane(struct axis across, struct axis down, const uint8_t *from, uint8_t *to,
                       int64_t sample_bytes)
{
    const int64_t side = VECTOR_BYTES / sample_bytes;
    bool transposes = is_contiguous(across.from) && is_contiguous(down.to);
    int64_t columns = transposes ? across.count / side * side : 0, rows = down.count / side * side;
    for (int64_t row = 0; columns > 0 && row < rows; row += side)
        for (int64_t column = 0; column < columns; column += side)
            transpose_square(across, down, from + (place(down.from, row) + column) * sample_bytes,
                             to + (place(across.to, column) + row) * sample_bytes, sample_bytes);
#pragma GCC unroll 3
    for (int count = 2; count < side; count *= 2)
        if (transposes && across.count == count && down.from.odd == count &&
            down.from.pair == 2 * down.from.odd) {
            deal_out(count, across, rows, from, to, sample_bytes);
            columns = count;
        }
    for (int64_t column = rows == down.count ? columns : 0; column < across.count; column++) {
        const uint8_t *source = from + place(across.from, column) * sample_bytes;
        uint8_t *target = to + place(across.to, column) * sample_bytes;
        if (is_contiguous(down.from) && is_contiguous(down.to) && column >= columns)
            memcpy(target, source, (size_t)(down.count * sample_bytes));
        else
            copy_singly(down, column < columns ? rows : 0, source, target, sample_bytes);
    }
}

static void swap(struct axis *a, struct axis *b)
{
    struct axis kept = *a;
    *a = *b;
    *b = kept;
}

void xengine_copy_block(const struct xengine_shape *size, const uint8_t *from,
                        struct xengine_strides from_strides, uint8_t *to, struct xengine_strides to_strides)
{
    struct axis axes[] = {
        even_axis(size->spectra, from_strides.spectrum, to_strides.spectrum),
        {size->antennas, {from_strides.station, from_strides.pol}, {to_strides.station, to_strides.pol}},
        even_axis(size->channels, from_strides.channel, to_strides.channel)};
    struct steps from_times = {from_strides.spectrum, from_strides.pol},
                 to_times = {to_strides.spectrum, to_strides.pol};
    if (size->antennas % 2 == 0 && (is_contiguous(from_times) || is_contiguous(to_times))) {
        axes[0] = (struct axis){2 * size->spectra, from_times, to_times};
        axes[1] = even_axis(size->antennas / 2, from_strides.station, to_strides.station);
    }
    /* The last axis is the one along which the target is contiguous, and the middle one the source. */
    for (int n = 0; n < 2; n++)
        if (is_contiguous(axes[n].to) && (!is_contiguous(axes[2].to) || axes[n].count > axes[2].count))
            swap(axes + n, axes + 2);
    if (is_contiguous(axes[0].from) && axes[0].count > 1)
        swap(axes, axes + 1);
    int64_t sample_bytes = size->bits / 4,
            line_rows = max_i64(1, LINE_BYTES / (axes[2].from.odd * sample_bytes));
    for (int64_t n = 0; n < axes[0].count; n++) {
        for (int64_t row = 0; n + PLANES_AHEAD < axes[0].count && row < axes[2].count; row += line_rows)
            __builtin_prefetch(from + (place(axes[0].from, n + PLANES_AHEAD) + place(axes[2].from, row)) *
                                          sample_bytes,
                               0, 2);
        if (size->bits == 4)
            copy_plane(axes[1], axes[2], from + place(axes[0].from, n), to + place(axes[0].to, n), 1);
        else
            copy_plane(axes[1], axes[2], from + 2 * place(axes[0].from, n), to + 2 * place(axes[0].to, n), 2);
    }
}

void xengine_relayout(const struct xengine_shape *shape, const uint8_t *input, enum xengine_layout layout,
                      uint8_t *output)
{
    enum { BLOCK = 64 }; /* along each axis, so that both sides use whole cache lines */
    struct xengine_shape target = *shape;
    target.layout = layout;
#pragma omp parallel for collapse(3)
    for (int64_t spectrum = 0; spectrum < shape->spectra; spectrum += BLOCK)
        for (int64_t channel = 0; channel < shape->channels; channel += BLOCK)
            for (int64_t antenna = 0; antenna < shape->antennas; antenna += BLOCK)
                xengine_copy_block(
                    &(struct xengine_shape){.antennas = min_i64(BLOCK, shape->antennas - antenna),
                                            .channels = min_i64(BLOCK, shape->channels - channel),
                                            .spectra = min_i64(BLOCK, shape->spectra - spectrum),
                                            .bits = shape->bits},
                    input + xengine_sample_index(shape, spectrum, antenna, channel) * shape->bits / 4,
                    xengine_strides(shape),
                    output + xengine_sample_index(&target, spectrum, antenna, channel) * shape->bits / 4,
                    xengine_strides(&target));
}
