#include "harness/io/vdif_frame.h"

#include <inttypes.h>

static uint32_t field(const uint8_t *bytes, int word, int first_bit, int bit_count)
{
    const uint8_t *at = bytes + 4 * word;
    uint32_t value = at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
    return value >> first_bit & ((1u << bit_count) - 1);
}

bool vdif_parse_header(const uint8_t bytes[VDIF_SHORT_HEADER_BYTES], struct vdif_header *header,
                       struct error *error)
{
    int64_t frame_bytes = 8 * (int64_t)field(bytes, 2, 0, 24),
            header_bytes = field(bytes, 0, 30, 1) ? 16 : 32;
    *header = (struct vdif_header){.is_invalid = field(bytes, 0, 31, 1),
                                   .header_bytes = header_bytes,
                                   .payload_bytes = frame_bytes - header_bytes,
                                   .time = (int64_t)field(bytes, 0, 0, 30) << 24 | field(bytes, 1, 0, 24),
                                   .thread = (int)field(bytes, 3, 16, 10),
                                   .bits = (int)field(bytes, 3, 26, 5) + 1,
                                   .is_complex = field(bytes, 3, 31, 1),
                                   .channels = (int64_t)1 << field(bytes, 2, 24, 5)};
    if (header->payload_bytes <= 0)
        return FAIL(error, ERROR_INPUT,
                    "a frame's length is %" PRId64
                    " bytes, no more than its header; the file is corrupt or not VDIF",
                    frame_bytes);
    if (header->is_invalid)
        return true;
    if (!header->is_complex || (header->bits != 4 && header->bits != 8))
        return FAIL(error, ERROR_INPUT,
                    "read as VDIF it has %s %d-bit samples; give VDIF with complex samples of 4 or 8 bits",
                    header->is_complex ? "complex" : "real-valued", header->bits);
    if (header->payload_bytes % (header->channels * header->bits / 4) != 0)
        return FAIL(error, ERROR_INPUT,
                    "a frame's %" PRId64 " bytes are not whole spectra of %" PRId64
                    " channels; the file is corrupt or not VDIF",
                    header->payload_bytes, header->channels);
    return true;
}

void vdif_decode(const uint8_t *payload, int64_t size_bytes, int bits, uint8_t *samples)
{
    for (int64_t i = 0; i < size_bytes; i++)
        samples[i] = bits == 8 ? payload[i] ^ 0x80 : (uint8_t)(payload[i] << 4 | payload[i] >> 4) ^ 0x88;
}
