/* The SIMD kernel's interface. A strip is as many neighbouring channels as a vector has lanes.
 *
 * "kernels/xengine/host/strip_body.h" is the kernel, written once. "kernels/xengine/host/portable.c",
 * "kernels/xengine/host/avx2.c" and "kernels/xengine/host/avx512.c" each give it their instructions. */
#pragma once

#include "harness/base/common.h"

#if defined(__x86_64__)
#define HOST_IS_X86 1
#else
#define HOST_IS_X86 0
#endif

enum {
    LINE_BYTES = 64,
    STRIP_SPECTRA_MAX = 128, /* 16-bit lanes hold the 4-bit sums of this many */
    PLANES = 3,              /* re, im and re + im */
    NIBBLE_BIAS = 8,         /* added to 4-bit parts, because one factor of a byte product is unsigned */
};

/* One block of spectra of one strip, for a rectangle or a triangle of antenna pairs. */
struct strip_work {
    int bits, tile;
    int64_t steps; /* spectra, divided by the format's depth */

    /* Antennas have slots. Rows start at slot 0, and columns at first_column, which is 0 for a triangle. */
    int64_t rows, columns, first_column;
    const uint8_t *samples;
    int64_t slot_stride_bytes, spectrum_stride_bytes;

    void *panel;      /* scratch: [slot][plane], aligned to a line */
    uint32_t *totals; /* added to: [slot][re, im][lane], the sums of the biased parts; 4 bits only */
    uint32_t *sums;   /* added to: [row][column][re, im][lane], with both counts rounded up to the tile */

    /* Each turn of an inner loop prefetches at `ahead` and moves it on, so that memory never idles. */
    const uint8_t *ahead;
    int64_t ahead_stride_bytes;
};

struct strip_format {
    int lanes; /* channels in a vector */
    int depth; /* spectra that one multiplication sums in each lane */
};

struct strip_kernel {
    int vector_bytes;
    int tile_max;                   /* the sums of tile x tile pairs stay in registers */
    struct strip_format formats[2]; /* for 4 and 8 bits */
    void (*add)(struct strip_work *work);
};

extern const struct strip_kernel strip_portable, strip_avx2, strip_avx512;

/* The spare line keeps planes from sharing cache sets. */
static inline int64_t strip_plane_bytes(int vector_bytes, int depth)
{
    return STRIP_SPECTRA_MAX / depth * vector_bytes + LINE_BYTES;
}

/* How many times a call moves `ahead` on. */
static inline int64_t strip_turns(const struct strip_work *work)
{
    int64_t down = divide_up(work->rows, work->tile), across = divide_up(work->columns, work->tile);
    int64_t passes = work->first_column ? 3 * down * across : 3 * down * (down - 1) / 2 + 2 * down;
    return work->steps * (work->first_column + work->columns + passes);
}
