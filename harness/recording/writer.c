#include "harness/recording/writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/recording/keys.h"
#include "harness/recording/shuffle.h"
#include "harness/recording/vdif_frame.h"
#include "reference/xengine_samples.h"

enum { RATE_HZ = 1000000, CENTRE_MHZ = 1400, EPOCH_HALF_YEARS = 50, EPOCH_MJD = 60676 };
enum { FRAME_BYTES = 8192, BLOCK_BYTES = 128 << 20, RUN_BYTES = 16 << 20, DADA_HEADER_BYTES = 4096 };

static int64_t row_bytes(const struct xengine_shape *shape)
{
    return shape->channels * shape->bits / 4;
}

static bool is_unit(const struct simulation *simulation, int64_t spectra)
{
    const struct xengine_shape *shape = &simulation->shape;
    if (simulation->format != &vdif_format)
        return shape->spectra % spectra == 0 && spectra * xengine_spectrum_bytes(shape) <= 1 << 30;
    return shape->spectra % spectra == 0 && simulation->first_spectrum % spectra == 0 &&
           RATE_HZ % spectra == 0 && spectra * row_bytes(shape) % 8 == 0 &&
           spectra * row_bytes(shape) <= 1 << 26;
}

bool writer_check(struct simulation *simulation, struct error *error)
{
    const struct xengine_shape *shape = &simulation->shape;
    struct description found = {.inputs = shape->antennas, .channels = shape->channels, .bits = shape->bits};
    bool is_vdif = simulation->format == &vdif_format, is_guppi = simulation->format == &guppi_format;
    if (shape->bits != 4 && shape->bits != 8)
        return FAIL(error, ERROR_INPUT, "bits is %d; give 4 or 8", shape->bits);
    if (!reader_check_shape(&(struct reader){0}, &found, error))
        return FAIL(error, ERROR_INPUT, "a spectrum would be over 256 MiB; use fewer antennas or channels");
    if (is_vdif && ((shape->channels & (shape->channels - 1)) || shape->antennas > VDIF_THREADS))
        return FAIL(error, ERROR_INPUT, "VDIF needs a power of two of channels, and at most %d antennas",
                    VDIF_THREADS);
    if (is_guppi && shape->channels == 1 && shape->antennas <= 2)
        return FAIL(error, ERROR_INPUT,
                    "GUPPI RAW with one channel means real-valued samples; use more channels");
    if (!is_vdif && !is_guppi) {
        simulation->unit_spectra = 1;
        return true;
    }
    if (simulation->unit_spectra == 0) {
        int64_t most = is_vdif ? FRAME_BYTES / row_bytes(shape) : BLOCK_BYTES / xengine_spectrum_bytes(shape);
        for (int64_t spectra = max_i64(1, min_i64(most, shape->spectra)); spectra > 0; spectra--)
            if (is_unit(simulation, spectra)) {
                simulation->unit_spectra = spectra;
                return true;
            }
    }
    return (simulation->unit_spectra > 0 && is_unit(simulation, simulation->unit_spectra)) ||
           FAIL(error, ERROR_INPUT, "%s",
                is_vdif ? "a VDIF frame is whole words of 8 bytes, and its spectra divide --spectra, "
                          "--first-spectrum and 1,000,000; try multiples of 8"
                        : "a GUPPI block is at most 1 GiB, and its spectra divide --spectra; change "
                          "--frame-spectra");
}

/* Each of these lays `run`, which starts at spectrum `first`, out in `bytes`, and returns their count. */

static int64_t lay_vdif(const struct xengine_shape *run, int64_t first, int64_t unit, const uint8_t *samples,
                        uint8_t *bytes)
{
    int64_t size_bytes = row_bytes(run), frame_bytes = VDIF_HEADER_BYTES + unit * size_bytes;
    int64_t frames = run->spectra / unit * run->antennas;
    struct recoding recoding = recoding_make(run->bits, true, true);
#pragma omp parallel for
    for (int64_t n = 0; n < frames; n++) {
        int64_t spectrum = n / run->antennas * unit, thread = n % run->antennas;
        struct vdif_header header = {.header_bytes = VDIF_HEADER_BYTES,
                                     .payload_bytes = unit * size_bytes,
                                     .epoch = EPOCH_HALF_YEARS,
                                     .second = (first + spectrum) / RATE_HZ,
                                     .frame = (first + spectrum) % RATE_HZ / unit,
                                     .thread = (int)thread,
                                     .bits = run->bits,
                                     .is_complex = true,
                                     .channels = run->channels};
        vdif_compose(&header, RATE_HZ, bytes + n * frame_bytes);
        for (int64_t i = 0; i < unit; i++)
            recode(&recoding, bytes + n * frame_bytes + VDIF_HEADER_BYTES + i * size_bytes,
                   samples + ((spectrum + i) * run->antennas + thread) * size_bytes, size_bytes);
    }
    return frames * frame_bytes;
}

/* Sample (spectrum, input, channel) goes to [input / members][channel or spectrum][the other][input %
 * members]. */
static int64_t lay_members(const struct xengine_shape *run, int64_t members, bool is_time_major,
                           const uint8_t *samples, uint8_t *bytes)
{
    enum { STRIP = 64 };
    int64_t size = run->bits / 4, group = members * size;
    int64_t spectrum_stride = is_time_major ? run->channels * group : group;
    int64_t channel_stride = is_time_major ? group : run->spectra * group;
#pragma omp parallel for
    for (int64_t first = 0; first < run->spectra; first += STRIP)
        for (int64_t input = 0; input < run->antennas; input++)
            for (int64_t channel = 0; channel < run->channels; channel++) {
                const uint8_t *from = samples + (input * run->channels + channel) * size;
                uint8_t *to = bytes + input / members * run->channels * run->spectra * group +
                              channel * channel_stride + input % members * size;
                int64_t from_stride = xengine_spectrum_bytes(run), end = min_i64(first + STRIP, run->spectra);
                for (int64_t spectrum = first; spectrum < end; spectrum++) {
                    to[spectrum * spectrum_stride] = from[spectrum * from_stride];
                    to[spectrum * spectrum_stride + size - 1] = from[spectrum * from_stride + size - 1];
                }
            }
    return run->spectra * xengine_spectrum_bytes(run);
}

static void write_guppi_header(const struct xengine_shape *block, int64_t first, int64_t polarisations,
                               FILE *file)
{
    int64_t antennas = block->antennas / polarisations;
    const struct {
        const char *key;
        int64_t value;
    } cards[] = {{"BLOCSIZE", block->spectra * xengine_spectrum_bytes(block)},
                 {"OBSNCHAN", antennas * block->channels},
                 {"NANTS", antennas},
                 {"NPOL", polarisations * polarisations},
                 {"NBITS", block->bits},
                 {"OVERLAP", 0},
                 {"PKTIDX", first},
                 {"PIPERBLK", block->spectra},
                 {"OBSFREQ", CENTRE_MHZ},
                 {"OBSBW", block->channels},
                 {"CHAN_BW", 1},
                 {"STT_IMJD", EPOCH_MJD},
                 {"STT_SMJD", 0}};
    static const char *const texts[] = {"TBIN    = 1e-06", "PKTFMT  = '1SFA    '", "TELESCOP= 'simulated'",
                                        "END"};
    for (size_t i = 0; i < COUNT_OF(cards); i++)
        fprintf(file, "%-8s= %-*" PRId64, cards[i].key, CARD_BYTES - 10, cards[i].value);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        fprintf(file, "%-*s", CARD_BYTES, texts[i]);
}

static void write_dada_header(const struct simulation *simulation, FILE *file)
{
    const struct xengine_shape *shape = &simulation->shape;
    char header[DADA_HEADER_BYTES] = "";
    text_format(
        header, sizeof header,
        "HEADER DADA\nHDR_VERSION 1.0\nHDR_SIZE %d\nTELESCOPE simulated\nUTC_START 2025-01-01-00:00:00\n"
        "OBS_OFFSET %" PRId64 "\nFILE_SIZE %" PRId64 "\nFREQ %d\nBW %" PRId64 "\nTSAMP 1\nNBIT %d\nNDIM 2\n"
        "NPOL %" PRId64 "\nNCHAN %" PRId64 "\nORDER TFP\n",
        DADA_HEADER_BYTES, simulation->first_spectrum * xengine_spectrum_bytes(shape),
        shape->spectra * xengine_spectrum_bytes(shape), CENTRE_MHZ, shape->channels, shape->bits,
        shape->antennas, shape->channels);
    fwrite(header, 1, sizeof header, file);
}

static void write_run(const struct simulation *simulation, const struct xengine_shape *run, int64_t first,
                      const uint8_t *samples, uint8_t *bytes, FILE *file)
{
    const struct format *format = simulation->format;
    int64_t size_bytes = run->spectra * xengine_spectrum_bytes(run), polarisations = 2 - run->antennas % 2;
    if (format == &vdif_format) {
        size_bytes = lay_vdif(run, first, simulation->unit_spectra, samples, bytes);
    } else if (format == &guppi_format) {
        write_guppi_header(run, first, polarisations, file);
        size_bytes = lay_members(run, polarisations, false, samples, bytes);
    } else if (format == &dada_format) {
        size_bytes = lay_members(run, run->antennas, true, samples, bytes);
    }
    fwrite(format == &raw_format ? samples : bytes, 1, (size_t)size_bytes, file);
}

bool writer_write(const struct simulation *simulation, FILE *file, struct error *error)
{
    struct xengine_shape run = simulation->shape;
    int64_t unit = simulation->unit_spectra, spectrum_bytes = xengine_spectrum_bytes(&run);
    int64_t units = simulation->format == &guppi_format ? 1 : divide_up(RUN_BYTES, unit * spectrum_bytes);
    int64_t most = min_i64(units * unit, run.spectra);
    int64_t header_bytes =
        simulation->format == &vdif_format ? most / unit * run.antennas * VDIF_HEADER_BYTES : 0;
    uint8_t *samples = allocate((size_t)most, (size_t)spectrum_bytes, error);
    uint8_t *bytes = samples ? allocate(1, (size_t)(most * spectrum_bytes + header_bytes), error) : NULL;
    bool ok = bytes != NULL;
    if (ok && simulation->format == &dada_format)
        write_dada_header(simulation, file);
    for (int64_t done = 0; ok && done < simulation->shape.spectra && !ferror(file); done += most) {
        run.spectra = min_i64(most, simulation->shape.spectra - done);
        xengine_simulate(&run, simulation->pattern, simulation->seed, simulation->first_spectrum + done,
                         samples);
        write_run(simulation, &run, simulation->first_spectrum + done, samples, bytes, file);
    }
    free(samples);
    free(bytes);
    return ok;
}
