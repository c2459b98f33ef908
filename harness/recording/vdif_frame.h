/* The header of a VDIF frame (VLBI Data Interchange Format, release 1.1.1). */
#pragma once

#include "harness/base/common.h"

enum { VDIF_SHORT_HEADER_BYTES = 16, VDIF_HEADER_BYTES = 32, VDIF_THREADS = 1024, VDIF_FRAME_BITS = 24 };

/* The reordering window. It also fixes the set of threads. */
enum { VDIF_WINDOW_STEPS = 1024 };

struct vdif_header {
    bool is_invalid; /* then all the rest may be junk */
    int64_t header_bytes, payload_bytes;
    int epoch; /* half-years since 2000 */
    int64_t second, frame;
    int station, thread, bits;
    bool is_complex;
    int64_t channels;
};

static inline uint32_t vdif_field(const uint8_t *bytes, int word, int first_bit, int bit_count)
{
    const uint8_t *at = bytes + 4 * word;
    uint32_t value = at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
    return value >> first_bit & ((1u << bit_count) - 1);
}

static inline struct vdif_header vdif_parse(const uint8_t bytes[VDIF_SHORT_HEADER_BYTES])
{
    int64_t header_bytes = vdif_field(bytes, 0, 30, 1) ? VDIF_SHORT_HEADER_BYTES : VDIF_HEADER_BYTES;
    return (struct vdif_header){.is_invalid = vdif_field(bytes, 0, 31, 1),
                                .header_bytes = header_bytes,
                                .payload_bytes = 8 * (int64_t)vdif_field(bytes, 2, 0, 24) - header_bytes,
                                .epoch = (int)vdif_field(bytes, 1, 24, 6),
                                .second = vdif_field(bytes, 0, 0, 30),
                                .frame = vdif_field(bytes, 1, 0, VDIF_FRAME_BITS),
                                .station = (int)vdif_field(bytes, 3, 0, 16),
                                .thread = (int)vdif_field(bytes, 3, 16, 10),
                                .bits = (int)vdif_field(bytes, 3, 26, 5) + 1,
                                .is_complex = vdif_field(bytes, 3, 31, 1),
                                .channels = (int64_t)1 << vdif_field(bytes, 2, 24, 5)};
}

/* The samples of each channel in a frame, or 0 if its payload is no whole number of them. */
int64_t vdif_frame_spectra(const struct vdif_header *header);

/* True of an extended header that has the sync word. */
bool vdif_has_sync(const uint8_t bytes[VDIF_HEADER_BYTES]);

/* The spectra a second that a whole header gives, or 0. */
int64_t vdif_sample_rate(const uint8_t bytes[VDIF_HEADER_BYTES]);

/* Writes a header of header->header_bytes. A sample rate of whole kHz, up to 8 GHz, goes in as EDV 1. */
void vdif_compose(const struct vdif_header *header, int64_t sample_rate_hz, uint8_t *bytes);
