#include "harness/recording/flat.h"

#include <inttypes.h>

bool flat_set_layout(struct flat *flat, struct description *description, enum xengine_layout layout,
                     int64_t block_spectra, struct error *error)
{
    struct xengine_shape shape = {.antennas = description->inputs,
                                  .channels = description->channels,
                                  .spectra = block_spectra,
                                  .layout = layout};
    int64_t bits = description_sample_bits(description),
            spectrum_bits = description_spectrum_bits(description);
    bool is_time_major = xengine_is_time_major(&shape), has_pairs = xengine_interleaves_pols(&shape);
    if (is_time_major)
        for (shape.spectra = 1; shape.spectra * spectrum_bits % 8 != 0;)
            shape.spectra *= 2;
    if (has_pairs && shape.antennas % 2 != 0)
        return FAIL(error, ERROR_INPUT,
                    "its layout has pairs of polarisations; give an even number of inputs");
    if (!is_time_major && (shape.spectra * bits % 8 != 0 || shape.spectra > (1ll << 60) / spectrum_bits))
        return FAIL(error, ERROR_INPUT,
                    "a block of %" PRId64 " spectra is too large, or its rows are not whole bytes",
                    shape.spectra);
    struct xengine_strides strides = xengine_strides(&shape);
    description->members = layout == LAYOUT_TIME_CHANNEL_INPUT ? shape.antennas : 1 + has_pairs;
    description->interleave = strides.spectrum;
    description->layout = layout;
    flat->unit_bytes = shape.spectra * spectrum_bits / 8;
    flat->unit = (struct piece){.spectra = shape.spectra,
                                .groups = (int32_t)(shape.antennas / description->members),
                                .members = (int32_t)description->members,
                                .spectrum_stride = strides.spectrum * bits / 8,
                                .group_stride = (has_pairs ? strides.station : strides.pol) * bits / 8,
                                .channel_stride = strides.channel * bits / 8};
    flat->is_time_major = is_time_major;
    return true;
}

/* Moves on until a whole unit can be seen, or to the end. */
static bool find_unit(struct reader *reader, struct error *error)
{
    struct flat *flat = reader->state;
    struct stream *stream = &reader->stream;
    while (!flat->is_at_end) {
        if (!stream_peek(stream, flat->unit_bytes, error))
            return false;
        if (stream->size_bytes >= flat->unit_bytes)
            break;
        if (!reader_next_file(reader, &flat->is_at_end, error) || !stream_peek(stream, 1, error) ||
            (stream->size_bytes > 0 && !reader->format->enter_file(reader, error)))
            return false;
    }
    return true;
}

bool flat_open(struct reader *reader, struct error *error)
{
    struct flat *flat = reader->state;
    if (!reader->format->enter_file(reader, error) || !find_unit(reader, error))
        return false;
    reader->is_empty = flat->is_at_end;
    return !reader->is_empty ||
           reader_decline(reader, error,
                          "it has no whole %s of %" PRId64 " bytes; it is cut short, or its shape is wrong",
                          flat->is_time_major ? "spectrum" : "block", flat->unit_bytes);
}

bool flat_next(struct reader *reader, struct piece *piece, struct error *error)
{
    struct flat *flat = reader->state;
    struct stream *stream = &reader->stream;
    piece->spectra = 0;
    if (!find_unit(reader, error))
        return false;
    if (flat->is_at_end)
        return true;
    int64_t units = flat->is_time_major ? stream->size_bytes / flat->unit_bytes : 1;
    *piece = flat->unit;
    piece->chunk = chunk_hold(stream->chunk);
    piece->data = stream->data;
    piece->spectrum = flat->spectrum;
    piece->spectra *= units;
    flat->spectrum += piece->spectra;
    stream_skip(stream, units * flat->unit_bytes);
    return true;
}
