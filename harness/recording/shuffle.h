/* The vector loops that move samples from a file's order and coding into the X-engine's. */
#pragma once

#include "harness/base/common.h"

/* Flips the sign bits of offset binary, and swaps nibbles. Doing it twice restores the bytes. */
struct recoding {
    uint8_t flip;
    bool swaps_nibbles;
};

struct recoding recoding_make(int bits, bool is_offset, bool is_real_low);
void recode(const struct recoding *recoding, uint8_t *to, const uint8_t *from, int64_t size_bytes);

/* Moves from[spectrum][channel][member] to to[spectrum][rows[member]][channel], and recodes. A row of -1 is
 * left out. Strides are in bytes; one of the two of `from` is members * sample_bytes. */
struct shuffle {
    const struct recoding *recoding;
    int64_t sample_bytes, spectra, channels, members;
    const uint8_t *from;
    int64_t from_spectrum_stride, from_channel_stride;
    uint8_t *to;
    int64_t to_spectrum_stride, to_row_stride;
    const int32_t *rows;
};

void shuffle_run(const struct shuffle *shuffle);
