/* PSRDADA: a text header, then [time][channel][antenna][polarisation], or MeerKAT's heaps. */
#include <inttypes.h>

#include "harness/recording/calendar.h"
#include "harness/recording/flat.h"
#include "harness/recording/keys.h"

enum { HEAP_SPECTRA = 256, HEAP_MAX_BYTES = 1 << 30 };

/* It reads no further than it must, because a live source may be slow. */
static bool find_header(struct stream *stream, struct keys *keys, struct error *error)
{
    int64_t header_bytes;
    if (!keys_peek_lines(keys, stream, "HDR_SIZE", error) ||
        !keys_integer(keys, "HDR_SIZE", KEY_REQUIRED, &header_bytes, error) ||
        !stream_peek(stream, min_i64(header_bytes, LINES_MAX_BYTES), error))
        return false;
    if (header_bytes == 0 || header_bytes > min_i64(stream->size_bytes, LINES_MAX_BYTES))
        return FAIL(error, ERROR_INPUT,
                    "HDR_SIZE is %" PRId64
                    ", and must lie within the file and 1 MiB; it is cut short or corrupt",
                    header_bytes);
    *keys = (struct keys){(const char *)stream->data, header_bytes, false};
    return true;
}

static bool read_shape(struct reader *reader, const struct keys *keys, struct description *found,
                       struct error *error)
{
    int64_t bits = 32, parts, polarisations, antennas = 1;
    const struct encoding *named = &reader->options->encoding;
    *found = (struct description){.encoding = {CODE_SIGNED, NIBBLE_LOW}};
    if ((!keys_equal(keys, "NBIT", "-32") && !keys_integer(keys, "NBIT", KEY_REQUIRED, &bits, error)) ||
        !keys_integer(keys, "NDIM", KEY_REQUIRED, &parts, error) ||
        !keys_integer(keys, "NPOL", KEY_REQUIRED, &polarisations, error) ||
        (!keys_equal(keys, "INSTRUMENT", "MKBF") && !keys_integer(keys, "NANT", 1, &antennas, error)) ||
        !keys_integer(keys, "NCHAN", 1, &found->channels, error))
        return false;
    if (bits < 1 || bits > 64 || parts < 1 || parts > 4)
        return FAIL(error, ERROR_INPUT, "NBIT is %" PRId64 " and NDIM %" PRId64 "; correct the header", bits,
                    parts);
    found->inputs = min_i64(antennas, 1 << 30) * min_i64(polarisations, 1 << 30);
    found->bits = (int)bits;
    found->is_real = parts == 1;
    found->encoding.code = bits == 32 ? CODE_FLOAT : CODE_SIGNED;
    found->polarisations = polarisations == 2 ? 2 : 1;
    return reader_check_shape(reader, found, error) &&
           (parts <= 2 ||
            reader_decline(reader, error, "NDIM is %" PRId64 ", so it holds powers; give voltages", parts)) &&
           (bits >= 8 || (named->code && (bits != 4 || named->real_nibble)) ||
            reader_decline(reader, error, "%d-bit PSRDADA has no standard coding; name it with --encoding%s",
                           found->bits, bits == 4 ? " and --real-nibble" : ""));
}

static bool read_layout(struct reader *reader, const struct keys *keys, struct description *found,
                        struct error *error)
{
    struct flat *flat = reader->state;
    char order[KEY_VALUE_BYTES];
    if (keys_equal(keys, "INSTRUMENT", "MKBF"))
        return flat_set_layout(flat, found, LAYOUT_INPUT_CHANNEL_TIME, HEAP_SPECTRA, error) &&
               (flat->unit_bytes <= HEAP_MAX_BYTES ||
                FAIL(error, ERROR_INPUT, "a heap would be over the limit of 1 GiB; check NCHAN and NPOL"));
    return flat_set_layout(flat, found, LAYOUT_TIME_CHANNEL_INPUT, 0, error) &&
           (found->channels == 1 || !keys_text(keys, "ORDER", order) || keys_equal(keys, "ORDER", "TFP") ||
            reader_decline(reader, error, "ORDER is \"%s\"; give channels in the order TFP", order));
}

static bool describe(const struct keys *keys, struct description *found, struct error *error)
{
    char start[KEY_VALUE_BYTES];
    double spectrum_us = keys_number(keys, "TSAMP");
    found->sample_rate_hz = spectrum_us > 0 ? 1e6 / spectrum_us : 0;
    found->centre_hz = keys_number(keys, "FREQ") * 1e6;
    found->channel_hz = keys_number(keys, "BW") * 1e6 / (double)found->channels;
    found->feeds = keys_equal(keys, "BASIS", "Circular") ? FEEDS_CIRCULAR
                   : keys_equal(keys, "BASIS", "Linear") ? FEEDS_LINEAR
                                                         : FEEDS_UNKNOWN;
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
    found->start.spectra = min_i64(found->counter, 1ll << 57) * 8 / description_spectrum_bits(found);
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
        !read_layout(reader, &keys, &found, error) || !describe(&keys, &found, error))
        return false;
    stream_skip(&reader->stream, keys.size_bytes);
    if (!first->inputs) {
        reader->description = found;
    } else if (found.layout != first->layout) {
        return FAIL(error, ERROR_INPUT,
                    "the order of its samples differs from the first file's; correlate them separately");
    } else if (instant_distance(first->start, found.start, first->sample_rate_hz, &spectrum)) {
        reader->faults.counts[FAULT_BACKWARDS] += spectrum < flat->spectrum;
        flat->spectrum = max_i64(flat->spectrum, spectrum);
    }
    return true;
}

const struct format dada_format = {.name = "dada",
                                   .state_bytes = sizeof(struct flat),
                                   .open = flat_open,
                                   .next = flat_next,
                                   .enter_file = enter_file};
