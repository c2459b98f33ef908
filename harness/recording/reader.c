#include "harness/recording/reader.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/declared.h"
#include "harness/base/text.h"
#include "harness/recording/keys.h"

const struct fault_text fault_texts[FAULT_KINDS] = {
    [FAULT_INVALID] = {"invalid_frames", "frames marked invalid"},
    [FAULT_ABSENT] = {"absent_frames", "frames absent or invalid, counted as zero"},
    [FAULT_REPEATED] = {"repeated_frames", "frames repeated, of which the first counts"},
    [FAULT_LATE] = {"late_frames", "frames lost because they came too late"},
    [FAULT_CUT] = {"cut_bytes", "bytes dropped at an end that is cut short"},
    [FAULT_GAP] = {"missing_spectra", "spectra missing from every input, counted as zero"},
    [FAULT_BACKWARDS] = {"backward_stamps", "time stamps that go back, whose data is taken to follow on"},
    [FAULT_DAMAGED] = {"damaged_bytes", "bytes dropped because they are damaged"},
    [FAULT_STRAY] = {"stray_frames", "frames dropped because their time stamps or thread ids fit no others"},
};

const char *const code_names[] = {"signed", "offset", "symmetric", "float", NULL};

const struct format *format_find(const char *name, struct error *error)
{
    static const struct format *const formats[] = {&vdif_format,      &guppi_format,     &dada_format,
                                                   &raw_format,       &radio_formats[0], &radio_formats[1],
                                                   &radio_formats[2], &radio_formats[3]};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (text_equal(formats[i]->name, name))
            return formats[i];
    FAIL(error, ERROR_INPUT, "unknown format \"%s\"; use vdif, guppi, dada, raw, cu8, cs8, cs16 or cf32",
         name);
    return NULL;
}

static struct declared find_declared(const struct stream *stream)
{
    return declared_by(stream_path(stream), stream->data,
                       (size_t)min_i64(stream->size_bytes, DECLARED_HEAD_BYTES));
}

/* The second and third words of a valid VDIF header are never both text: the frame would be over 16 MiB. */
static bool starts_with_text(const struct stream *stream)
{
    for (int64_t i = 0; i < min_i64(stream->size_bytes, 16); i++)
        if (stream->data[i] < ' ' && (!stream->data[i] || !strchr("\t\r\n", stream->data[i])))
            return false;
    return true;
}

/* VDIF has no mark of its own, so it is what remains. */
static const struct format *recognise(struct stream *stream, struct error *error)
{
    struct declared declared = find_declared(stream);
    for (size_t i = 0; declared.type && i < COUNT_OF(radio_formats); i++)
        if (text_equal(text_equal(declared.type, "complex64") ? "cf32" : declared.type,
                       radio_formats[i].name))
            return &radio_formats[i];
    if (stream->size_bytes >= CARD_BYTES && keys_is_card(stream->data) && declared.kind != DECLARED_OTHER)
        return &guppi_format;
    struct keys keys = {.text = ""};
    char value[KEY_VALUE_BYTES];
    if (starts_with_text(stream) && !keys_peek_lines(&keys, stream, "HDR_SIZE", error))
        return NULL;
    return keys_text(&keys, "HDR_SIZE", value) || keys_text(&keys, "NBIT", value) ? &dada_format
                                                                                  : &vdif_format;
}

bool reader_blame(const struct reader *reader, struct error *error)
{
    const char *path = stream_path(&reader->stream);
    error_prefix(error, "%s", text_equal(path, "-") ? "standard input" : path);
    return false;
}

bool reader_decline(struct reader *reader, struct error *error, const char *format, ...)
{
    char *obstacle = reader->faults.obstacle;
    va_list arguments;
    va_start(arguments, format);
    if (!obstacle[0])
        vsnprintf(obstacle, sizeof reader->faults.obstacle, format, arguments);
    va_end(arguments);
    return reader->options->is_describing || FAIL(error, ERROR_INPUT, "%s", obstacle);
}

static bool check_coding(struct reader *reader, struct error *error)
{
    const struct description *its = &reader->description;
    if (reader->options->encoding.real_nibble && its->bits != 4)
        return FAIL(error, ERROR_INPUT, "its samples have %d bits; leave out --real-nibble", its->bits);
    if (its->bits & (its->bits - 1) || its->bits > 32)
        return reader_decline(reader, error, "it has %d-bit samples; give 1, 2, 4, 8 or 16 bits, or floats",
                              its->bits);
    return (its->bits == 32) == (its->encoding.code == CODE_FLOAT) ||
           reader_decline(reader, error,
                          "it has %d-bit samples; floats, and only they, have 32 bits (see --encoding)",
                          its->bits);
}

static void apply_options(const struct read_options *options, struct description *description)
{
    description->is_code_named = options->encoding.code != CODE_OF_FORMAT;
    if (options->encoding.code)
        description->encoding.code = options->encoding.code;
    if (options->encoding.real_nibble)
        description->encoding.real_nibble = options->encoding.real_nibble;
    if (options->sample_rate_hz > 0)
        description->sample_rate_hz = options->sample_rate_hz;
    if (options->centre_hz > 0)
        description->centre_hz = options->centre_hz;
    if (options->band_hz != 0)
        description->channel_hz = options->band_hz / (double)description->channels;
    if (options->feeds)
        description->feeds = options->feeds;
}

/* An option that the format would ignore is a mistake. */
static bool check_options(const struct reader *reader, struct error *error)
{
    const struct read_options *options = reader->options;
    if (!reader->format->preset.bits && (options->inputs || options->channels || options->bits ||
                                         options->is_real || options->layout || options->block_spectra))
        return FAIL(error, ERROR_INPUT,
                    "--antennas, --channels, --bits, --real, --layout and --block-spectra describe raw data; "
                    "add --format raw, or take a part of a "
                    "recording with --select-inputs and --select-channels");
    return reader->format == &vdif_format || !(options->threads.count || options->prefix_bytes) ||
           FAIL(error, ERROR_INPUT, "it is not VDIF; leave out --threads and --frame-prefix");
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
    struct declared declared = find_declared(&reader->stream);
    reader->state = reader->format && check_options(reader, error)
                        ? allocate(1, reader->format->state_bytes, error)
                        : NULL;
    if (!reader->state)
        return false;
    bool is_foreign = declared.kind && declared.kind != DECLARED_RAW && declared.kind != DECLARED_TEXT &&
                      declared.kind != DECLARED_SIGMF;
    if (is_foreign && reader->format->preset.bits)
        return declared_refuse(declared, "give its samples alone", error);
    bool is_open = reader->format->open(reader, error);
    /* A time stamp can equal a foreign mark, but then the first frame is sound. */
    if (is_foreign && reader->format == &vdif_format &&
        (!is_open || reader->faults.counts[FAULT_DAMAGED] > 0)) {
        reader->is_empty = false;
        return declared_refuse(declared, "give VDIF, GUPPI RAW, PSRDADA, or samples with --format raw",
                               error);
    }
    reader->description.format = reader->format;
    if (is_open)
        apply_options(reader->options, &reader->description);
    return is_open && check_coding(reader, error);
}

bool reader_open(struct reader *reader, const char *const *paths, int path_count,
                 const struct read_options *options, struct error *error)
{
    *reader = (struct reader){.options = options};
    return (stream_open(&reader->stream, paths, path_count, !options->is_unmapped, options->is_live, error) &&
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
        found->channels > CHANNELS_MAX || description_spectrum_bits(found) / 8 > SPECTRUM_MAX_BYTES)
        return FAIL(error, ERROR_INPUT,
                    "it claims %" PRId64 " inputs of %" PRId64 " channels, and the limits are %d inputs, %d "
                    "channels and 256 MiB a spectrum; check the header",
                    found->inputs, found->channels, INPUTS_MAX, CHANNELS_MAX);
    if (first->inputs && (found->inputs != first->inputs || found->channels != first->channels ||
                          found->bits != first->bits || found->is_real != first->is_real))
        return FAIL(error, ERROR_INPUT,
                    "the shape changes from %" PRId64 " inputs, %" PRId64 " channels and %d bits to %" PRId64
                    ", %" PRId64 " and %d; correlate the parts separately",
                    first->inputs, first->channels, first->bits, found->inputs, found->channels, found->bits);
    return true;
}

/* A number that one of them lacks makes no difference. */
static bool differ(double a, double b, double tolerance)
{
    return a != 0 && b != 0 && fabs(a - b) > tolerance * fabs(a);
}

bool description_agrees(const struct description *its, const struct description *other,
                        const char *other_path, struct error *error)
{
    const struct {
        bool differs;
        const char *name;
    } checks[] = {{its->format != other->format, "format"},
                  {its->channels != other->channels, "channels"},
                  {its->bits != other->bits, "bits"},
                  {its->is_real != other->is_real, "being real or complex"},
                  {differ(its->sample_rate_hz, other->sample_rate_hz, 1e-6), "sample rate (--sample-rate)"},
                  {differ(its->centre_hz, other->centre_hz, 1e-9), "frequency (--frequency)"},
                  {its->channel_hz * other->channel_hz < 0, "sideband (--bandwidth)"},
                  {differ(fabs(its->channel_hz), fabs(other->channel_hz), 1e-6), "bandwidth (--bandwidth)"},
                  {differ(its->feeds, other->feeds, 0), "feeds (--feeds)"}};
    char names[256] = "";
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (checks[i].differs)
            text_list(names, sizeof names, checks[i].name);
    return !names[0] ||
           FAIL(error, ERROR_INPUT, "it differs from %s in %s; join or stack only files that agree",
                other_path, names);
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
