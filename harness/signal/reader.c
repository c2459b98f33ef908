#include "harness/signal/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/npy.h"
#include "harness/signal/sigmf.h"
#include "harness/signal/sound.h"

enum { PIPE_HEAD_BYTES = 32 /* a live pipe is not kept waiting for more */, FRAMES_BYTES = 1 << 16 };
static const struct signal_format FLOATS = {.kind = 'f', .bytes = 4};

static bool blame(const struct signal_reader *reader, struct error *error)
{
    error_prefix(error, "%s", text_equal(reader->path, "-") ? "standard input" : reader->path);
    return false;
}

#define REFUSE(reader, error, ...) (FAIL(error, ERROR_INPUT, __VA_ARGS__), blame(reader, error))

bool signal_open(struct signal_reader *reader, struct error *error)
{
    struct path data_path = path_join("", reader->path);
    reader->layout = (struct signal_layout){.format = FLOATS, .channels = 1, .data_bytes = SIGNAL_TO_END};
    if (declared_by(reader->path, "", 0).kind == DECLARED_SIGMF && access(reader->path, F_OK) == 0) {
        struct path meta_path = sigmf_meta_path(reader->path);
        if (access(meta_path.text, F_OK) == 0) {
            reader->evidence = BY_HEADER;
            if (!sigmf_read(reader->path, &data_path, &reader->layout, error))
                return false;
        } else if (!reader->format_name) {
            return REFUSE(reader, error,
                          "there is no %s to describe it; put that beside it, or give --format",
                          meta_path.text);
        }
    }
    struct stat status;
    if (!(reader->file = file_open(data_path.text, error)))
        return false;
    if (fstat(fileno(reader->file), &status) == 0 && S_ISREG(status.st_mode))
        reader->file_bytes = status.st_size;
    return true;
}

void signal_close(struct signal_reader *reader)
{
    sound_close(reader->sound);
    file_close(reader->file);
    free(reader->frames);
}

static bool fill(struct signal_reader *reader, char *bytes, int64_t least, int64_t most, int64_t *got,
                 struct error *error)
{
    return file_fill(fileno(reader->file), bytes, least, most, got) ||
           FAIL(error, ERROR_SYSTEM, "cannot read %s: %s", reader->path, strerror(errno));
}

static bool check_size(const struct signal_reader *reader, struct error *error)
{
    struct stat status;
    return reader->file_bytes == 0 || fstat(fileno(reader->file), &status) != 0 ||
           status.st_size >= reader->file_bytes ||
           FAIL(error, ERROR_SYSTEM, "%s shrank while it was read; run again when nothing writes to it",
                reader->path);
}

bool signal_read_bytes(struct signal_reader *reader, void *bytes, int64_t count, int64_t *got,
                       struct error *error)
{
    const struct signal_layout *layout = &reader->layout;
    if (reader->sound) {
        bool ok = sound_read(reader->sound, bytes, count / FLOATS.bytes, got, error) || blame(reader, error);
        *got *= FLOATS.bytes;
        return (*got == count || check_size(reader, error)) && ok;
    }
    if (layout->data_bytes != SIGNAL_TO_END)
        count = min_i64(count, layout->data_bytes - reader->done_bytes);
    *got = max_i64(0, min_i64(count, reader->head_bytes - reader->done_bytes));
    if (*got > 0)
        memcpy(bytes, reader->head + reader->done_bytes, (size_t)*got);
    if (!fill(reader, bytes, count, count, got, error))
        return false;
    reader->done_bytes += *got;
    return *got == count || check_size(reader, error);
}

static bool read_npy_header(struct signal_reader *reader, struct error *error)
{
    struct npy npy;
    if (reader->file_bytes == 0)
        return FAIL(error, ERROR_INPUT, "it is a .npy array in a pipe; give its file");
    if (!npy_parse(&npy, reader->head, (size_t)reader->head_bytes, reader->file_bytes, error))
        return false;
    struct signal_layout *layout = &reader->layout;
    if (!signal_format_parse(npy_type_name(&npy).text, &layout->format))
        return FAIL(error, ERROR_INPUT, "it holds %s; save it as float32 or complex64",
                    npy_type_name(&npy).text);
    layout->format.is_big_endian = npy.is_big_endian;
    layout->format.keeps_integers = true;
    layout->channels = npy.rank == 2 && npy.shape[0] != 1 ? npy.shape[1] : 1;
    layout->start_bytes = (int64_t)npy.header_bytes;
    return (npy.rank <= 2 && layout->channels >= 1 && layout->channels <= SIGNAL_CHANNELS_MAX &&
            (!npy.is_fortran || layout->channels == 1)) ||
           FAIL(error, ERROR_INPUT, "save it with the shape (samples,), or (samples, channels) in C order");
}

static bool open_sound(struct signal_reader *reader, struct error *error)
{
    const char *warning = NULL;
    reader->sound = sound_open(fileno(reader->file), reader->head, reader->head_bytes,
                               &reader->layout.channels, &warning, error);
    text_copy(reader->warning, sizeof reader->warning, warning ? warning : "");
    return reader->sound != NULL;
}

/* A few floats may happen to be letters, but hardly lines of them, nor numbers alone. */
static bool looks_like_text(const struct signal_reader *reader)
{
    const char *text = text_skip_mark(reader->head), *end = reader->head + reader->head_bytes;
    for (const char *at = text; at < end; at++)
        if ((*at < ' ' || *at > '~') && *at != '\t' && *at != '\n' && *at != '\r')
            return false;
    return text < end && (strpbrk(text, "\n\r") || !text[strspn(text, "0123456789+-.,; eEj[]()")]);
}

/* Integers and doubles, read as floats, are often huge, tiny or no numbers at all. */
static bool looks_like_floats(const struct signal_reader *reader)
{
    int64_t count = reader->head_bytes / FLOATS.bytes, odd_count = 0;
    for (int64_t n = 0; n < count; n++) {
        float value;
        memcpy(&value, reader->head + n * FLOATS.bytes, sizeof value);
        odd_count += !(fabsf(value) < 1e18f) || fpclassify(value) == FP_SUBNORMAL;
    }
    return odd_count <= count / 16;
}

static bool take_option(struct signal_reader *reader, struct error *error)
{
    struct signal_format format;
    if (!signal_format_parse(reader->format_name, &format))
        return FAIL(error, ERROR_INPUT,
                    "unknown format \"%s\"; give one such as cu8, cs8, cs16, cf32, s16 or f32",
                    reader->format_name);
    if (reader->evidence == BY_HEADER)
        return (!reader->sound && text_equal(signal_format_name(format).text,
                                             signal_format_name(reader->layout.format).text)) ||
               FAIL(error, ERROR_INPUT, "it gives its own format, which is not raw %s; leave --format out",
                    reader->format_name);
    reader->evidence = BY_OPTION;
    reader->layout.format = format;
    return true;
}

static bool identify(struct signal_reader *reader, struct error *error)
{
    const char *given = reader->format_name;
    bool is_given_sound = given && text_is_among(given, "wav");
    /* The option stands in for the ending. */
    struct declared declared = declared_by(is_given_sound ? ".wav"
                                           : given        ? ""
                                                          : reader->path,
                                           reader->head, (size_t)reader->head_bytes);
    if (reader->evidence == BY_HEADER) /* SigMF's */
        return !given || take_option(reader, error);
    switch (declared.kind) {
    case DECLARED_NPY:
    case DECLARED_SOUND:
        reader->evidence = BY_HEADER;
        return (declared.kind == DECLARED_NPY ? read_npy_header : open_sound)(reader, error) &&
               (!given || (is_given_sound && reader->sound) || take_option(reader, error));
    case DECLARED_RAW:
        reader->evidence = BY_ENDING;
        return signal_format_parse(declared.type, &reader->layout.format) ||
               declared_refuse(declared, "give --format", error);
    case DECLARED_TEXT:
    case DECLARED_NOTHING:
        if (given)
            return take_option(reader, error);
        reader->is_text = declared.kind == DECLARED_TEXT || looks_like_text(reader);
        if (!reader->is_text && !looks_like_floats(reader))
            text_copy(
                reader->warning, sizeof reader->warning,
                "it was read as float32, and does not look like that; if it is not, give it an ending such "
                "as .cu8, .cs16 or .f64, or give --format");
        return true;
    default:
        return declared_refuse(declared, "give raw samples, WAV, SigMF or .npy", error);
    }
}

bool signal_identify(struct signal_reader *reader, struct error *error)
{
    const struct signal_layout *layout = &reader->layout;
    if (!fill(reader, reader->head, PIPE_HEAD_BYTES, DECLARED_HEAD_BYTES, &reader->head_bytes, error))
        return false;
    if (!identify(reader, error))
        return blame(reader, error);
    if (layout->start_bytes > 0) {
        if (lseek(fileno(reader->file), layout->start_bytes - reader->head_bytes, SEEK_CUR) < 0)
            return FAIL(error, ERROR_SYSTEM, "cannot read %s: %s", reader->path, strerror(errno));
        reader->head_bytes = 0;
    }
    return reader->channel < layout->channels ||
           REFUSE(reader, error, "it has no channel %" PRId64 "; give --channel from 0 to %" PRId64,
                  reader->channel, layout->channels - 1);
}

bool signal_is_complex(const struct signal_reader *reader)
{
    return reader->layout.format.is_complex ||
           (reader->layout.channels == 2 && reader->channel == SIGNAL_EVERY_CHANNEL);
}

bool signal_is_bare(const struct signal_reader *reader)
{
    return reader->evidence <= BY_ENDING && reader->layout.format.kind == 'f' &&
           reader->layout.format.bytes == FLOATS.bytes;
}

static int64_t frame_bytes_of(const struct signal_layout *layout)
{
    return layout->channels * layout->format.bytes * (1 + layout->format.is_complex);
}

static const char *type_name(enum signal_type type)
{
    return type == SIGNAL_REAL ? "float" : type == SIGNAL_COMPLEX ? "complex" : "int";
}

bool signal_give(struct signal_reader *reader, enum signal_type type, struct error *error)
{
    const struct signal_layout *layout = &reader->layout;
    struct signal_format format = layout->format;
    struct short_text name = signal_format_name(format);
    enum signal_type own = signal_is_complex(reader) ? SIGNAL_COMPLEX
                           : format.kind == 'f'      ? SIGNAL_REAL
                                                     : SIGNAL_INTEGER;
    bool is_plain = format.bytes == 4 && !format.is_big_endian && layout->channels == 1;
    reader->type = type;
    if (reader->is_text)
        return REFUSE(reader, error, "it is text; give raw samples, WAV, SigMF or .npy");
    if (is_plain && (format.kind == 'f' || own == SIGNAL_INTEGER) && own == type)
        return true;
    if (signal_is_bare(reader)) {
        if (reader->evidence == BY_ENDING)
            text_format(
                reader->warning, sizeof reader->warning,
                "it is named as %s samples, and its bytes were read as %s ones; --format says which it holds",
                type_name(own), type_name(type));
        return true;
    }
    if (type == SIGNAL_INTEGER)
        return REFUSE(reader, error,
                      "it does not hold one channel of int32, which the block takes; check type=");
    if (reader->channel == SIGNAL_EVERY_CHANNEL &&
        layout->channels > (format.is_complex || type == SIGNAL_REAL ? 1 : 2))
        return REFUSE(reader, error, "it has %" PRId64 " channels; choose one with --channel, from 0",
                      layout->channels);
    if (own == SIGNAL_COMPLEX && type == SIGNAL_REAL)
        return REFUSE(reader, error,
                      "it holds complex samples (%s), and the block takes floats; check type=", name.text);
    if (own != SIGNAL_COMPLEX && type == SIGNAL_COMPLEX && reader->evidence == BY_ENDING)
        return REFUSE(
            reader, error,
            "it is named as real samples, and the block takes complex ones; give --format c%s if they are "
            "pairs of I and Q, or else --format %s",
            name.text, name.text);
    return (reader->frames = allocate((size_t)max_i64(FRAMES_BYTES, frame_bytes_of(layout)), 1, error)) !=
           NULL;
}

static bool read_frames(struct signal_reader *reader, void *frames, int64_t each_bytes, int64_t count,
                        int64_t *got, struct error *error)
{
    if (!signal_read_bytes(reader, frames, count * each_bytes, got, error))
        return false;
    if (*got % each_bytes != 0)
        return FAIL(
            error, ERROR_INPUT,
            "%s ends in a partial sample: %s bytes are no multiple of %" PRId64 "; check its type (%s)",
            reader->path, text_count(reader->done_bytes).text, each_bytes,
            reader->frames ? signal_format_name(reader->layout.format).text : type_name(reader->type));
    *got /= each_bytes;
    return true;
}

static void convert(const struct signal_reader *reader, float *to, int64_t count)
{
    const struct signal_layout *layout = &reader->layout;
    int64_t from_step = frame_bytes_of(layout) / layout->format.bytes, parts = 1 + signal_is_complex(reader),
            to_step = reader->type == SIGNAL_COMPLEX ? 2 : 1, first = max_i64(reader->channel, 0) * parts;
    if (parts < to_step)
        memset(to, 0, (size_t)(count * to_step) * sizeof *to);
    for (int64_t part = 0; part < parts; part++)
        signal_convert(layout->format, (char *)reader->frames + (first + part) * layout->format.bytes,
                       from_step, to + part, to_step, count);
}

bool signal_read(struct signal_reader *reader, void *samples, int64_t count, int64_t *got,
                 struct error *error)
{
    int64_t parts = reader->type == SIGNAL_COMPLEX ? 2 : 1, frame_bytes = frame_bytes_of(&reader->layout);
    if (!reader->frames)
        return read_frames(reader, samples, parts * FLOATS.bytes, count, got, error);
    *got = 0;
    for (int64_t wanted = 0, taken = 0; taken == wanted && *got < count; *got += taken) {
        wanted = min_i64(count - *got, max_i64(1, FRAMES_BYTES / frame_bytes));
        if (!read_frames(reader, reader->frames, frame_bytes, wanted, &taken, error))
            return false;
        convert(reader, (float *)samples + *got * parts, taken);
    }
    return true;
}
