#include "harness/recording/reader.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/recording/keys.h"
#include "harness/recording/vdif_frame.h"

const struct fault_text fault_texts[FAULT_KINDS] = {
    [FAULT_INVALID] = {"invalid_frames", "frames marked invalid"},
    [FAULT_ABSENT] = {"absent_frames", "frames absent or invalid, counted as zero"},
    [FAULT_REPEATED] = {"repeated_frames", "frames repeated, of which the first counts"},
    [FAULT_LATE] = {"late_frames", "frames lost because they came too late"},
    [FAULT_CUT] = {"cut_bytes", "bytes dropped at an end that is cut short"},
    [FAULT_GAP] = {"missing_spectra", "spectra missing from every input, counted as zero"},
    [FAULT_BACKWARDS] = {"backward_stamps", "time stamps that go back, whose data is taken to follow on"},
};

const struct format *format_find(const char *name, struct error *error)
{
    static const struct format *const formats[] = {&vdif_format, &guppi_format, &dada_format, &raw_format};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (text_equal(formats[i]->name, name))
            return formats[i];
    FAIL(error, ERROR_INPUT, "unknown format \"%s\"; use vdif, guppi, dada or raw", name);
    return NULL;
}

static bool starts_with_valid_frame(const struct stream *stream)
{
    struct error ignored;
    if (stream->size_bytes < VDIF_SHORT_HEADER_BYTES)
        return false;
    struct vdif_header header = vdif_parse(stream->data);
    return !header.is_invalid && vdif_check(&header, &ignored);
}

/* VDIF has no mark of its own, and its time stamp can equal any of these. */
static const char *foreign_format(const struct stream *stream)
{
    static const struct {
        const char *mark, *name;
    } known[] = {{"\x89HDF\r\n", "HDF5"},
                 {"\x93NUMPY", "a NumPy array"},
                 {"SIMPLE  =", "FITS"},
                 {"\x89PNG\r\n", "a picture"},
                 {"\xED\xDE\xAD\xAB", "Mark 5B"},
                 {"\xDE\xC0\xDE\x5C", "LWA data"},
                 {"\x1F\x8B\x08", "compressed with gzip"},
                 {"BZh", "compressed with bzip2"},
                 {"\x28\xB5\x2F\xFD", "compressed with zstd"},
                 {"\xFD\x37zXZ", "compressed with xz"}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        size_t length = strlen(known[i].mark);
        if ((size_t)stream->size_bytes >= length && memcmp(stream->data, known[i].mark, length) == 0)
            return known[i].name;
    }
    return stream->size_bytes >= 16 && memcmp(stream->data + 4, "HEADER_START", 12) == 0
               ? "a SIGPROC filterbank"
               : NULL;
}

/* The second and third words of a valid VDIF header are never both text: the frame would be over 16 MiB. */
static bool starts_with_text(const struct stream *stream)
{
    for (int64_t i = 0; i < min_i64(stream->size_bytes, 16); i++)
        if (stream->data[i] < ' ' && (!stream->data[i] || !strchr("\t\r\n", stream->data[i])))
            return false;
    return true;
}

static const struct format *recognise(struct stream *stream, struct error *error)
{
    const char *foreign = foreign_format(stream);
    if (foreign && !starts_with_valid_frame(stream)) {
        FAIL(error, ERROR_INPUT, "it is %s; give VDIF, GUPPI RAW, PSRDADA, or --format raw", foreign);
        return NULL;
    }
    if (stream->size_bytes >= CARD_BYTES && keys_is_card(stream->data))
        return &guppi_format;
    return starts_with_text(stream) ? &dada_format : &vdif_format;
}

bool reader_blame(const struct reader *reader, struct error *error)
{
    const char *path = stream_path(&reader->stream);
    error_prefix(error, "%s", text_equal(path, "-") ? "standard input" : path);
    return false;
}

static bool apply_options(struct reader *reader, struct error *error)
{
    const struct read_options *options = reader->options;
    struct description *description = &reader->description;
    description->format = reader->format;
    if (options->encoding.real_nibble && description->bits != 4)
        return FAIL(error, ERROR_INPUT, "its samples have 8 bits; leave out --real-nibble");
    if (options->encoding.code)
        description->encoding.code = options->encoding.code;
    if (options->encoding.real_nibble)
        description->encoding.real_nibble = options->encoding.real_nibble;
    if (options->sample_rate_hz > 0)
        description->sample_rate_hz = options->sample_rate_hz;
    return true;
}

static bool open_format(struct reader *reader, struct error *error)
{
    if (!stream_peek(&reader->stream, CARD_BYTES, error))
        return false;
    while (reader->stream.size_bytes == 0 && stream_has_next_file(&reader->stream))
        if (!stream_next_file(&reader->stream, error) || !stream_peek(&reader->stream, CARD_BYTES, error))
            return false;
    reader->is_empty = reader->stream.size_bytes == 0;
    if (reader->is_empty)
        return FAIL(error, ERROR_INPUT, "it is empty; check that it is the recording");
    reader->format = reader->options->format ? format_find(reader->options->format, error)
                                             : recognise(&reader->stream, error);
    reader->state = reader->format ? allocate(1, reader->format->state_bytes, error) : NULL;
    return reader->state && reader->format->open(reader, error) && apply_options(reader, error);
}

bool reader_open(struct reader *reader, const char *const *paths, int path_count,
                 const struct read_options *options, struct error *error)
{
    *reader = (struct reader){.options = options};
    return (stream_open(&reader->stream, paths, path_count, !options->is_unmapped, error) &&
            open_format(reader, error)) ||
           reader_blame(reader, error);
}

void reader_close(struct reader *reader)
{
    if (reader->state && reader->format->close)
        reader->format->close(reader);
    free(reader->state);
    reader->state = NULL;
    stream_close(&reader->stream);
}

bool reader_check_shape(const struct reader *reader, const struct description *found, struct error *error)
{
    const struct description *first = &reader->description;
    if (found->inputs < 1 || found->inputs > INPUTS_MAX || found->channels < 1 ||
        found->channels > CHANNELS_MAX ||
        found->inputs * found->channels * found->bits / 4 > SPECTRUM_MAX_BYTES)
        return FAIL(error, ERROR_INPUT,
                    "it claims %" PRId64 " inputs of %" PRId64 " channels, and the limits are %d inputs, %d "
                    "channels and 256 MiB a spectrum; check the header",
                    found->inputs, found->channels, INPUTS_MAX, CHANNELS_MAX);
    if (first->inputs &&
        (found->inputs != first->inputs || found->channels != first->channels || found->bits != first->bits))
        return FAIL(error, ERROR_INPUT,
                    "the shape changes from %" PRId64 " inputs, %" PRId64 " channels and %d bits to %" PRId64
                    ", %" PRId64 " and %d; correlate the parts separately",
                    first->inputs, first->channels, first->bits, found->inputs, found->channels, found->bits);
    return true;
}

bool reader_next_file(struct reader *reader, bool *is_at_end, struct error *error)
{
    struct stream *stream = &reader->stream;
    reader->faults.counts[FAULT_CUT] += stream->size_bytes;
    if (stream->size_bytes)
        stream_skip(stream, stream->size_bytes);
    *is_at_end = !stream_has_next_file(stream);
    return *is_at_end || stream_next_file(stream, error);
}

bool instant_distance(struct instant from, struct instant to, double sample_rate_hz, int64_t *spectra)
{
    long double seconds = (long double)(to.second - from.second) + (to.fraction - from.fraction);
    long double distance = seconds * sample_rate_hz + (long double)(to.spectra - from.spectra);
    *spectra = llroundl(fmaxl(-0x1p60L, fminl(distance, 0x1p60L)));
    return seconds == 0 || sample_rate_hz > 0;
}
