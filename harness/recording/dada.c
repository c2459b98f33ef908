/* PSRDADA: a text header, then [time][channel][polarisation], or MeerKAT's heaps. */
#include <inttypes.h>

#include "harness/recording/calendar.h"
#include "harness/recording/flat.h"
#include "harness/recording/keys.h"

enum { HEADER_MAX_BYTES = 1 << 20, HEAP_SPECTRA = 256, HEAP_MAX_BYTES = 1 << 30 };

static bool find_header(struct stream *stream, struct keys *keys, struct error *error)
{
    int64_t header_bytes;
    if (!stream_peek(stream, HEADER_MAX_BYTES, error))
        return false;
    *keys = (struct keys){(const char *)stream->data, min_i64(stream->size_bytes, HEADER_MAX_BYTES), false};
    if (!keys_integer(keys, "HDR_SIZE", KEY_REQUIRED, &header_bytes, error))
        return false;
    if (header_bytes == 0 || header_bytes > keys->size_bytes)
        return FAIL(error, ERROR_INPUT,
                    "HDR_SIZE is %" PRId64
                    ", and must lie within the file and 1 MiB; it is cut short or corrupt",
                    header_bytes);
    keys->size_bytes = header_bytes;
    return true;
}

static bool read_shape(const struct reader *reader, const struct keys *keys, struct description *found,
                       struct error *error)
{
    int64_t bits, parts;
    const struct encoding *named = &reader->options->encoding;
    *found = (struct description){.encoding = {CODE_SIGNED, NIBBLE_HIGH}};
    if (!keys_integer(keys, "NBIT", KEY_REQUIRED, &bits, error) ||
        !keys_integer(keys, "NDIM", KEY_REQUIRED, &parts, error) ||
        !keys_integer(keys, "NPOL", KEY_REQUIRED, &found->inputs, error) ||
        !keys_integer(keys, "NCHAN", 1, &found->channels, error))
        return false;
    if (parts != 2)
        return FAIL(error, ERROR_INPUT, "NDIM is %" PRId64 "%s; give complex samples (NDIM 2)", parts,
                    parts == 1 ? ", so its samples are real-valued" : "");
    if (bits != 4 && bits != 8)
        return FAIL(error, ERROR_INPUT, "it has %" PRId64 "-bit samples (NBIT); give 4 or 8 bits", bits);
    if (bits == 4 && (!named->code || !named->real_nibble))
        return FAIL(error, ERROR_INPUT,
                    "4-bit PSRDADA has no standard coding; name it with --encoding and --real-nibble");
    found->bits = (int)bits;
    found->polarisations = found->inputs == 2 ? 2 : 1;
    return reader_check_shape(reader, found, error);
}

static bool read_layout(const struct keys *keys, const struct description *shape, struct flat *flat,
                        struct error *error)
{
    char order[KEY_VALUE_BYTES];
    int64_t sample_bytes = shape->bits / 4, spectrum_bytes = shape->inputs * shape->channels * sample_bytes;
    if (keys_equal(keys, "INSTRUMENT", "MKBF"))
        flat->unit = (struct piece){.spectra = HEAP_SPECTRA,
                                    .groups = (int32_t)shape->inputs,
                                    .members = 1,
                                    .spectrum_stride = sample_bytes,
                                    .group_stride = shape->channels * HEAP_SPECTRA * sample_bytes,
                                    .channel_stride = HEAP_SPECTRA * sample_bytes};
    else if (shape->channels > 1 && keys_text(keys, "ORDER", order) && !keys_equal(keys, "ORDER", "TFP"))
        return FAIL(error, ERROR_INPUT, "ORDER is \"%s\"; give channels in the order TFP", order);
    else
        flat->unit = (struct piece){.spectra = 1,
                                    .groups = 1,
                                    .members = (int32_t)shape->inputs,
                                    .spectrum_stride = spectrum_bytes,
                                    .channel_stride = shape->inputs * sample_bytes};
    flat->unit_bytes = flat->unit.spectra * spectrum_bytes;
    return flat->unit_bytes <= HEAP_MAX_BYTES ||
           FAIL(error, ERROR_INPUT, "a heap would be over the limit of 1 GiB; check NCHAN and NPOL");
}

static bool describe(const struct keys *keys, struct description *found, struct error *error)
{
    char start[KEY_VALUE_BYTES];
    double spectrum_us = keys_number(keys, "TSAMP");
    found->sample_rate_hz = spectrum_us > 0 ? 1e6 / spectrum_us : 0;
    found->centre_hz = keys_number(keys, "FREQ") * 1e6;
    found->channel_hz = keys_number(keys, "BW") * 1e6 / (double)found->channels;
    found->is_circular = keys_equal(keys, "BASIS", "Circular");
    keys_text(keys, "TELESCOPE", found->telescope);
    keys_text(keys, "SOURCE", found->source);
    keys_text(keys, "UTC_START", start);
    found->has_start = calendar_parse(start, &found->start);
    if (found->has_start)
        found->start.fraction += keys_number(keys, "PICOSECONDS") * 1e-12;
    else
        found->has_start = calendar_from_mjd(keys_number(keys, "MJD_START"), 0, &found->start);
    if (!keys_integer(keys, "OBS_OFFSET", 0, &found->counter, error))
        return false;
    found->start.spectra = found->counter / (found->inputs * found->channels * found->bits / 4);
    return true;
}

static bool enter_file(struct reader *reader, struct error *error)
{
    struct flat *flat = reader->state;
    const struct description *first = &reader->description;
    struct keys keys;
    struct description found;
    int64_t spectrum;
    if (!find_header(&reader->stream, &keys, error) || !read_shape(reader, &keys, &found, error) ||
        !read_layout(&keys, &found, flat, error) || !describe(&keys, &found, error))
        return false;
    stream_skip(&reader->stream, keys.size_bytes);
    if (!first->inputs) {
        reader->description = found;
    } else if (instant_distance(first->start, found.start, first->sample_rate_hz, &spectrum)) {
        reader->faults.counts[FAULT_BACKWARDS] += spectrum < flat->spectrum;
        flat->spectrum = max_i64(flat->spectrum, spectrum);
    }
    return true;
}

const struct format dada_format = {"dada",    false, sizeof(struct flat), flat_open,
                                   flat_next, NULL,  enter_file};
