/* Samples in the X-engine's own layout, with no header. */
#include "harness/recording/flat.h"

static bool enter_file(struct reader *reader, struct error *error)
{
    struct flat *flat = reader->state;
    const struct read_options *options = reader->options;
    if (!options->inputs || !options->channels)
        return FAIL(error, ERROR_INPUT, "raw data has no header; give --antennas and --channels");
    struct description found = {.inputs = options->inputs,
                                .channels = options->channels,
                                .bits = options->bits == 8 ? 8 : 4,
                                .encoding = {CODE_SIGNED, NIBBLE_HIGH}};
    if (!reader_check_shape(reader, &found, error))
        return false;
    if (!reader->description.inputs)
        reader->description = found;
    int64_t row_bytes = found.channels * found.bits / 4;
    flat->unit_bytes = found.inputs * row_bytes;
    flat->unit = (struct piece){.spectra = 1,
                                .groups = (int32_t)found.inputs,
                                .members = 1,
                                .spectrum_stride = flat->unit_bytes,
                                .group_stride = row_bytes,
                                .channel_stride = found.bits / 4};
    return true;
}

const struct format raw_format = {"raw", false, sizeof(struct flat), flat_open, flat_next, NULL, enter_file};
