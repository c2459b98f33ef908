/* libFuzzer's entry. It reads the input as a recording in the format $FUZZ_FORMAT, and decodes all of it.
 *
 * The file is read into buffers of its exact size, where the sanitizer sees any overrun. By its length, an
 * input is also given twice in a row or stacked on itself. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/recording/decode.h"

enum { BATCH_SPECTRA = 300, COUNTED_INPUTS_MAX = 64 };

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void decode_all(struct recording *recording, const struct decoder *decoder)
{
    struct batch batch = {0};
    struct valid_counts valid = {0};
    struct error error = {0};
    int64_t first, end = 0, spectrum_bytes = xengine_spectrum_bytes(&decoder->shape);
    int64_t span = spectrum_bytes > 4096 ? 3 : BATCH_SPECTRA;
    while (recording_peek(recording, &first, &error) && first != RECORDING_END) {
        require(first >= end);
        if (!recording_take(recording, first + span, &batch, &error))
            break;
        require(batch.spectra > 0 && batch.spectra <= span);
        end = first + batch.spectra;
        uint8_t *samples = malloc((size_t)(round_up(batch.spectra, decoder->fold) * spectrum_bytes));
        require(samples != NULL);
        decode_samples(decoder, &batch, samples);
        free(samples);
        if (decoder->shape.antennas <= COUNTED_INPUTS_MAX)
            require(decode_count_valid(decoder, &batch, &valid, &error));
        batch_release(&batch);
    }
    require(error.kind == ERROR_INPUT ||
            (error.kind == ERROR_NONE && end == recording_tally(recording).spectra));
    require(valid.whole + (valid.partial ? valid.partial[0] : 0) <= end);
    batch_destroy(&batch);
    free(valid.partial);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    char path[64];
    int descriptor = memfd_create("recording", 0);
    require(descriptor >= 0 && write(descriptor, data, size_bytes) == (ssize_t)size_bytes);
    text_format(path, sizeof path, "/proc/self/fd/%d", descriptor);
    const char *paths[] = {path, path};
    struct read_options options = {.format = size_bytes % 7 ? getenv("FUZZ_FORMAT") : NULL,
                                   .is_stacked = size_bytes % 3 == 1,
                                   .is_unmapped = true,
                                   .is_describing = size_bytes % 13 == 0};
    if (size_bytes % 5 == 0)
        options.encoding = (struct encoding){CODE_OFFSET, NIBBLE_LOW};
    struct error error = {0};
    struct recording *recording = recording_open(paths, size_bytes % 3 ? 2 : 1, &options, &error);
    require(recording || error.kind == ERROR_INPUT);
    const struct description *description = recording ? recording_description(recording) : NULL;
    if (recording && (options.is_describing || !decoder_takes(description))) {
        require(recording_take(recording, INT64_MAX, NULL, &error) || error.kind == ERROR_INPUT);
    } else if (recording) {
        struct selection inputs, channels;
        require(selection_parse(&inputs, NULL, description->inputs, &error) &&
                selection_parse(&channels, NULL, description->channels, &error));
        struct decoder *decoder = decoder_create(description, &inputs, &channels, &error);
        require(decoder != NULL);
        if (size_bytes % 11 < 4)
            decoder_fold(decoder, 0);
        decoder_keep_layout(decoder, description, size_bytes % 17 < 8);
        decode_all(recording, decoder);
        free(decoder);
    }
    recording_close(recording);
    close(descriptor);
    return 0;
}
