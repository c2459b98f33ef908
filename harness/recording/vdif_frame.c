#include "harness/recording/vdif_frame.h"

#include <inttypes.h>

bool vdif_check(const struct vdif_header *header, struct error *error)
{
    if (header->payload_bytes <= 0)
        return FAIL(error, ERROR_INPUT,
                    "a frame's length is %" PRId64
                    " bytes, no more than its header; the file is corrupt or not VDIF",
                    header->header_bytes + header->payload_bytes);
    if (header->is_invalid)
        return true;
    if (!header->is_complex || (header->bits != 4 && header->bits != 8))
        return FAIL(error, ERROR_INPUT,
                    "read as VDIF it has %s %d-bit samples; give complex samples of 4 or 8 bits, as VDIF, "
                    "GUPPI RAW, PSRDADA or --format raw",
                    header->is_complex ? "complex" : "real-valued", header->bits);
    if (header->payload_bytes % (header->channels * header->bits / 4) != 0)
        return FAIL(error, ERROR_INPUT,
                    "a frame's %" PRId64 " bytes are not whole spectra of %" PRId64
                    " channels; the file is corrupt or not VDIF",
                    header->payload_bytes, header->channels);
    return true;
}

int64_t vdif_sample_rate(const uint8_t bytes[VDIF_HEADER_BYTES])
{
    uint32_t version = vdif_field(bytes, 4, 24, 8);
    int64_t unit_hz = vdif_field(bytes, 4, 23, 1) ? 1000000 : 1000;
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
            (uint32_t)header->thread << 16,
        has_rate ? 1u << 24 | (uint32_t)(sample_rate_hz / 1000) : 0,
        has_rate ? 0xACABFEED : 0};
    for (int64_t i = 0; i < header->header_bytes; i++)
        bytes[i] = (uint8_t)(words[i / 4] >> i % 4 * 8);
}
