#include "tests/unit/recordings.h"

#include <string.h>
#include <sys/mman.h>

#include "harness/base/text.h"
#include "tests/unit/testing.h"

struct memory_file memory_file_open(void)
{
    int descriptor = memfd_create("recording", MFD_CLOEXEC);
    struct memory_file file = {.file = fdopen(descriptor, "w+b")};
    require(file.file);
    text_format(file.path, sizeof file.path, "/proc/self/fd/%d", descriptor);
    return file;
}

void memory_file_close(struct memory_file *file)
{
    fclose(file->file);
}

static bool read_batches(struct recording *recording, const struct decoder *decoder, int64_t batch_spectra,
                         struct reading *reading)
{
    struct batch batch = {0};
    struct valid_counts valid = {0};
    int64_t first, end = 0, spectrum_bytes = xengine_spectrum_bytes(&decoder->shape);
    bool ok;
    while ((ok = recording_peek(recording, &first, &reading->error)) && first != RECORDING_END &&
           (ok = recording_take(recording, first + batch_spectra, &batch, &reading->error))) {
        require((first + batch.spectra) * spectrum_bytes <= READING_MAX_BYTES);
        memset(reading->samples + end * spectrum_bytes, 0, (size_t)((first - end) * spectrum_bytes));
        memset(reading->samples + first * spectrum_bytes, 0xA5, (size_t)(batch.spectra * spectrum_bytes));
        decode_samples(decoder, &batch, reading->samples + first * spectrum_bytes);
        require(decode_count_valid(decoder, &batch, &valid, &reading->error));
        end = first + batch.spectra;
        batch_release(&batch);
    }
    require(xengine_baselines(&decoder->shape) <= READING_BASELINES_MAX);
    for (int64_t i = 0; i < xengine_baselines(&decoder->shape); i++)
        reading->valid[i] = valid.whole + (valid.partial ? valid.partial[i] : 0);
    batch_destroy(&batch);
    free(valid.partial);
    return ok;
}

const struct reading *read_recording(const struct memory_file *files, int count,
                                     struct reading_request request)
{
    static struct reading reading;
    const char *paths[8];
    for (int i = 0; i < count; i++) {
        fflush(files[i].file);
        paths[i] = files[i].path;
    }
    struct recording *recording = recording_open(paths, count, &request.options, &reading.error);
    reading.is_read = false;
    if (!recording)
        return &reading;
    struct selection inputs, channels;
    reading.description = *recording_description(recording);
    require(selection_parse(&inputs, request.inputs, reading.description.inputs, &reading.error) &&
            selection_parse(&channels, request.channels, reading.description.channels, &reading.error));
    struct decoder *decoder = decoder_create(&reading.description, &inputs, &channels, &reading.error);
    require(decoder);
    reading.is_read =
        read_batches(recording, decoder, request.batch_spectra ? request.batch_spectra : 1000, &reading);
    reading.shape = decoder->shape;
    reading.shape.spectra = recording_tally(recording).spectra;
    reading.faults = recording_faults(recording);
    free(decoder);
    recording_close(recording);
    return &reading;
}

void expect_refusal(struct memory_file *file, const char *cause)
{
    const struct reading *reading = read_recording(file, 1, (struct reading_request){0});
    memory_file_close(file);
    assert_false(reading->is_read);
    assert_int_equal(reading->error.kind, ERROR_INPUT);
    if (!strstr(reading->error.message, cause))
        fail_msg("\"%s\" lacks \"%s\"", reading->error.message, cause);
}
