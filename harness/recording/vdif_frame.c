#include "harness/recording/vdif_frame.h"

static const uint32_t SYNC_WORD = 0xACABFEED;

/* No sample crosses a word of 32 bits, unless its parts each fill over half of one. With odd widths, some may
 * be unused. */
int64_t vdif_frame_spectra(const struct vdif_header *header)
{
    int parts = 1 + header->is_complex;
    int64_t words = max_i64(header->payload_bytes, 0) / 4;
    int64_t samples = parts * header->bits > 32 ? words / 2 : words * (32 / (parts * header->bits));
    return samples % header->channels == 0 || 32 % header->bits != 0 ? samples / header->channels : 0;
}

bool vdif_has_sync(const uint8_t bytes[VDIF_HEADER_BYTES])
{
    return (vdif_field(bytes, 5, 16, 16) << 16 | vdif_field(bytes, 5, 0, 16)) == SYNC_WORD;
}

/* The header gives the width of a channel, and real samples come at twice that. */
int64_t vdif_sample_rate(const uint8_t bytes[VDIF_HEADER_BYTES])
{
    uint32_t version = vdif_field(bytes, 4, 24, 8);
    int64_t unit_hz = (vdif_field(bytes, 4, 23, 1) ? 1000000 : 1000) << !vdif_field(bytes, 3, 31, 1);
    return version == 1 || version == 3 ? unit_hz * vdif_field(bytes, 4, 0, 23) : 0;
}

void vdif_compose(const struct vdif_header *header, int64_t sample_rate_hz, uint8_t *bytes)
{
    bool has_rate = sample_rate_hz > 0 && sample_rate_hz % 1000 == 0 && sample_rate_hz / 1000 < 1 << 23;
    const uint32_t words[VDIF_HEADER_BYTES / 4] = {
        (uint32_t)header->is_invalid << 31 |
            (uint32_t)(header->header_bytes == VDIF_SHORT_HEADER_BYTES) << 30 | (uint32_t)header->second,
        (uint32_t)header->epoch << 24 | (uint32_t)header->frame,
        (uint32_t)__builtin_ctzll((uint64_t)header->channels) << 24 |
            (uint32_t)((header->header_bytes + header->payload_bytes) / 8),
        (uint32_t)header->is_complex << 31 | (uint32_t)(header->bits - 1) << 26 |
            (uint32_t)header->thread << 16 | (uint32_t)header->station,
        has_rate ? 1u << 24 | (uint32_t)(sample_rate_hz / 1000) : 0,
        has_rate ? SYNC_WORD : 0};
    for (int64_t i = 0; i < header->header_bytes; i++)
        bytes[i] = (uint8_t)(words[i / 4] >> i % 4 * 8);
}
