/* Reading the input a word at a time. A word is 4 bytes of one antenna and spectrum: 4 channels of 4 bits,
 * or 2 channels of 8. */
#pragma once

#include "kernels/xengine/samples.h"

#define ROW_BYTES (CHANNELS * BITS / 4) /* of one antenna in one spectrum */
#define SPECTRUM_BYTES ((int64_t)ANTENNAS * ROW_BYTES)
#define ROW_WORDS ((ROW_BYTES + 3) / 4)
#define WORD_CHANNELS (16 / BITS)

/* 4-bit parts are moved to the top of a byte, which multiplies them by 16 and their products by 256. */
#define PRODUCT_SHIFT (BITS == 4 ? 8 : 0)
#define real_parts(packed) ((packed)&0xF0F0F0F0u)
#define imaginary_parts(packed) ((packed) << 4 & 0xF0F0F0F0u)

/* Word `word` of a row. Rows of other lengths than a multiple of 4 are unaligned, and end in zeros. */
INLINE uint32_t load_word(GLOBAL const uint8_t *RESTRICT row, int word)
{
#if ROW_BYTES % 4 == 0
    return ((GLOBAL const uint32_t *)row)[word];
#else
    uint32_t bytes = 0;
#pragma unroll
    for (int n = 0; n < 4; n++)
        if (4 * word + n < ROW_BYTES)
            bytes |= (uint32_t)row[4 * word + n] << 8 * n;
    return bytes;
#endif
}

/* Transposes 4 x 4 bytes: byte s of out[n] is byte n of in[s]. */
INLINE void transpose_bytes(const uint32_t in[4], uint32_t out[4])
{
    uint32_t low01 = permute_bytes(in[0], in[1], 0x5140), high01 = permute_bytes(in[0], in[1], 0x7362);
    uint32_t low23 = permute_bytes(in[2], in[3], 0x5140), high23 = permute_bytes(in[2], in[3], 0x7362);
    out[0] = permute_bytes(low01, low23, 0x5410);
    out[1] = permute_bytes(low01, low23, 0x7632);
    out[2] = permute_bytes(high01, high23, 0x5410);
    out[3] = permute_bytes(high01, high23, 0x7632);
}

/* One channel of four transposed words: its real and its imaginary parts in 4 spectra, as signed bytes. */
INLINE uint32_t channel_re(const uint32_t transposed[4], int channel)
{
    return BITS == 4 ? real_parts(transposed[channel]) : transposed[2 * channel % 4];
}

INLINE uint32_t channel_im(const uint32_t transposed[4], int channel)
{
    return BITS == 4 ? imaginary_parts(transposed[channel]) : transposed[(2 * channel + 1) % 4];
}
