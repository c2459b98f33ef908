/* Samples with no header: in a layout of the X-engine, or as software radios record them. */
#include <inttypes.h>

#include "harness/recording/flat.h"

static bool read_shape(const struct reader *reader, struct description *found, struct error *error)
{
    const struct read_options *options = reader->options;
    *found = reader->format->preset;
    found->inputs = options->inputs ? options->inputs : found->inputs;
    found->channels = options->channels ? options->channels : options->is_real ? 1 : found->channels;
    found->bits = options->bits ? (int)options->bits : found->bits;
    found->is_real = options->is_real;
    if (!found->encoding.code)
        found->encoding.code = found->bits == 32 ? CODE_FLOAT
                               : found->bits < 4 ? CODE_SYMMETRIC
                                                 : CODE_SIGNED;
    found->encoding.real_nibble = found->bits == 4 && !found->is_real ? NIBBLE_HIGH : NIBBLE_LOW;
    return (found->inputs && found->channels)
               ? reader_check_shape(reader, found, error)
               : FAIL(error, ERROR_INPUT, "raw data has no header; give --antennas and --channels");
}

static bool enter_file(struct reader *reader, struct error *error)
{
    const struct read_options *options = reader->options;
    struct description found;
    if (!read_shape(reader, &found, error))
        return false;
    int64_t spectra = options->block_spectra, file_bits = 8 * reader->stream.file_bytes;
    if (!spectra && !xengine_is_time_major(&(struct xengine_shape){.layout = options->layout})) {
        if (file_bits < 0)
            return FAIL(error, ERROR_INPUT,
                        "time is not its slowest axis, and a pipe has no length; give --block-spectra");
        if (file_bits % description_spectrum_bits(&found) != 0)
            return FAIL(error, ERROR_INPUT,
                        "its %" PRId64
                        " bytes are not one whole block; check its shape, or give --block-spectra",
                        file_bits / 8);
        spectra = file_bits / description_spectrum_bits(&found);
    }
    if (!flat_set_layout(reader->state, &found, options->layout, spectra, error))
        return false;
    if (!reader->description.inputs)
        reader->description = found;
    return true;
}

#define HEADERLESS(its_name, ...)                                                                   \
    {                                                                                               \
        .name = its_name, .state_bytes = sizeof(struct flat), .open = flat_open, .next = flat_next, \
        .enter_file = enter_file, .preset = {                                                       \
            __VA_ARGS__                                                                             \
        }                                                                                           \
    }

const struct format raw_format = HEADERLESS("raw", .bits = 4);
const struct format radio_formats[] = {
    HEADERLESS("cu8", .inputs = 1, .channels = 1, .bits = 8, .encoding.code = CODE_SYMMETRIC),
    HEADERLESS("cs8", .inputs = 1, .channels = 1, .bits = 8),
    HEADERLESS("cs16", .inputs = 1, .channels = 1, .bits = 16),
    HEADERLESS("cf32", .inputs = 1, .channels = 1, .bits = 32)};
