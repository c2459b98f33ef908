#include "harness/recording/flat.h"

#include <inttypes.h>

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
           FAIL(error, ERROR_INPUT,
                "it has no whole %s of %" PRId64 " bytes; it is cut short, or its shape is wrong",
                flat->unit.spectra == 1 ? "spectrum" : "heap", flat->unit_bytes);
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
    int64_t units = flat->unit.spectra == 1 ? stream->size_bytes / flat->unit_bytes : 1;
    *piece = flat->unit;
    piece->chunk = chunk_hold(stream->chunk);
    piece->data = stream->data;
    piece->spectrum = flat->spectrum;
    piece->spectra *= units;
    flat->spectrum += piece->spectra;
    stream_skip(stream, units * flat->unit_bytes);
    return true;
}
