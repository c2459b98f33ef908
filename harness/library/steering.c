#include "harness/library/steering.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double DELAY_MAX = 1e12, DELAY_RATE_MAX = 1e-3;

/* Delays that change may drift apart by this many bytes over all rows, or at least by this many samples. */
enum { DRIFT_BYTES = 32 << 20, DRIFT_SAMPLES_MIN = 1 << 16 };
enum { THREAD_BYTES = 1 << 18 };

static bool check_model(const struct fengine_shape *shape, const struct delay_model *model,
                        struct error *error)
{
    double turns = model->phase_rate * (double)fengine_frame_samples(shape);
    if (!(fabs(model->delay) <= DELAY_MAX) || !isfinite(model->phase))
        return FAIL(error, ERROR_INPUT,
                    "its delay is %g samples and its phase %g turns; give numbers within %g", model->delay,
                    model->phase, DELAY_MAX);
    if (!(fabs(model->delay_rate) <= DELAY_RATE_MAX))
        return FAIL(error, ERROR_INPUT, "its delay rate is %g samples a sample; give at most %g",
                    model->delay_rate, DELAY_RATE_MAX);
    return fabs(turns) <= 0.5 ||
           FAIL(error, ERROR_INPUT, "its phase rate is %g turns a spectrum, over a half; use fewer channels",
                turns);
}

static int compare_rows(const void *first, const void *second)
{
    int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

/* Numbers the rows that are used from 0, in their order. */
static void number_rows(struct steerer *steerer)
{
    int64_t streams = fengine_streams(&steerer->shape), *rows = steerer->source_rows;
    for (int64_t n = 0; n < streams; n++)
        rows[n] = steerer->streams[n].row;
    qsort(rows, (size_t)streams, sizeof *rows, compare_rows);
    for (int64_t n = 0; n < streams; n++)
        if (n == 0 || rows[n] != rows[steerer->rows - 1])
            rows[steerer->rows++] = rows[n];
    for (int64_t n = 0; n < streams; n++) {
        struct stream_source *stream = &steerer->streams[n];
        stream->row =
            (int64_t *)bsearch(&stream->row, rows, (size_t)steerer->rows, sizeof *rows, compare_rows) - rows;
        steerer->is_plain &= stream->row == n;
    }
}

bool steerer_start(struct steerer *steerer, const struct fengine_shape *shape, const int64_t *sources,
                   const struct delay_model *delays, struct error *error)
{
    size_t streams = (size_t)fengine_streams(shape);
    *steerer = (struct steerer){.shape = *shape,
                                .streams = allocate(streams, sizeof *steerer->streams, error),
                                .source_rows = allocate(streams, sizeof *steerer->source_rows, error),
                                .offsets = allocate(streams, sizeof *steerer->offsets, error),
                                .is_plain = shape->interleave == 1};
    if (!steerer->streams || !steerer->source_rows || !steerer->offsets)
        return false;
    double earliest = 0, latest = 0;
    for (int64_t n = 0; n < (int64_t)streams; n++) {
        int64_t source = sources ? sources[n] : n;
        struct delay_model model = delays ? delays[n] : (struct delay_model){0};
        if (!check_model(shape, &model, error)) {
            error_prefix(error, "input %" PRId64, n / shape->bands);
            return false;
        }
        steerer->streams[n] =
            (struct stream_source){source / shape->interleave, source % shape->interleave, model};
        steerer->is_plain &=
            model.delay == 0 && model.delay_rate == 0 && model.phase_rate == 0 && model.phase == 0;
        steerer->fastest_rate = fmax(steerer->fastest_rate, fabs(model.delay_rate));
        earliest = fmin(earliest, model.delay);
        latest = fmax(latest, model.delay);
    }
    number_rows(steerer);
    steerer->spread = (int64_t)ceil(latest) - (int64_t)floor(earliest);
    if (steerer->fastest_rate > 0) /* with room for steerer_reach's caution */
        steerer->spread += steerer->spread / 100 + fengine_frame_samples(shape) +
                           max_i64(DRIFT_SAMPLES_MIN,
                                   8 * (int64_t)DRIFT_BYTES / steerer->rows / fengine_row_sample_bits(shape));
    return true;
}

void steerer_release(struct steerer *steerer)
{
    free(steerer->streams);
    free(steerer->source_rows);
    free(steerer->offsets);
}

struct reach steerer_reach(const struct steerer *steerer, int64_t sample)
{
    /* A window's whole delay is that of a time within this distance. */
    double near = (double)(steerer->spread +
                           (SEGMENT_SPECTRA + steerer->shape.taps) * fengine_frame_samples(&steerer->shape));
    double earliest = 0, latest = 0;
    for (int64_t n = 0; !steerer->is_plain && n < fengine_streams(&steerer->shape); n++) {
        const struct delay_model *model = &steerer->streams[n].model;
        double delay = model->delay + model->delay_rate * (double)sample,
               doubt = fabs(model->delay_rate) * near;
        earliest = fmin(earliest, delay - doubt);
        latest = fmax(latest, delay + doubt);
    }
    return (struct reach){-(int64_t)floor(earliest), (int64_t)ceil(latest)};
}

/* What a row of a block needs. */
static struct fengine_shape row_shape(const struct steerer *steerer, int64_t spectra)
{
    struct fengine_shape shape = steerer->shape;
    double drift = steerer->fastest_rate * (double)((spectra + shape.taps) * fengine_frame_samples(&shape));
    shape.spectra = spectra;
    shape.margin = steerer->is_plain ? 0 : steerer->spread + 4 * (int64_t)ceil(drift) + 16;
    return shape;
}

struct fengine_shape steerer_block_shape(const struct steerer *steerer, int64_t spectra)
{
    /* A choice of members may use more rows than the shape has. A longer margin makes room for those. */
    struct fengine_shape shape = row_shape(steerer, spectra);
    int64_t row_samples = divide_up(8 * fengine_row_bytes(&shape), fengine_row_sample_bits(&shape));
    if (steerer->rows > fengine_rows(&shape))
        shape.margin += divide_up(steerer->rows, fengine_rows(&shape)) * row_samples;
    return shape;
}

static double middle_of(const struct fengine_shape *shape, double spectrum)
{
    return (spectrum + (double)shape->taps / 2) * (double)fengine_frame_samples(shape) - 0.5;
}

static int64_t whole_delay(const struct fengine_shape *shape, const struct delay_model *model,
                           int64_t segment_spectrum)
{
    return llrint(model->delay + model->delay_rate * middle_of(shape, (double)segment_spectrum +
                                                                          (SEGMENT_SPECTRA - 1) / 2.0));
}

static int64_t down_to_8(int64_t sample)
{
    return sample & ~(int64_t)7;
}

static int64_t origin_of(const struct steerer *steerer, struct spectra_block block, int64_t row)
{
    return down_to_8(block.first_spectrum * fengine_frame_samples(block.shape) + steerer->offsets[row].first);
}

static void bound_offsets(struct steerer *steerer, struct spectra_block block)
{
    for (int64_t row = 0; row < steerer->rows; row++)
        steerer->offsets[row] = (struct interval){INT64_MAX, INT64_MIN};
    for (int64_t n = 0; n < 2 * fengine_streams(block.shape); n++) {
        const struct stream_source *stream = &steerer->streams[n / 2];
        int64_t spectrum = block.first_spectrum + n % 2 * (block.shape->spectra - SEGMENT_SPECTRA);
        int64_t whole = whole_delay(block.shape, &stream->model, spectrum);
        struct interval *offsets = &steerer->offsets[stream->row];
        *offsets = (struct interval){min_i64(offsets->first, whole), max_i64(offsets->end, whole)};
    }
}

/* The bits of a segment's spectra from `spectrum` on. */
static uint32_t bits_from(int64_t spectrum)
{
    return spectrum >= SEGMENT_SPECTRA ? 0 : UINT32_MAX << max_i64(spectrum, 0);
}

static struct steering steer_segment(const struct fengine_shape *shape, const struct delay_model *model,
                                     int64_t spectrum, int64_t whole, int64_t first_part)
{
    double size = (double)fengine_frame_samples(shape), time = middle_of(shape, (double)spectrum);
    double turns = model->phase + model->phase_rate * time;
    return (struct steering){first_part, (float)(rint(turns) - turns), (float)(-model->phase_rate * size),
                             (float)((model->delay + model->delay_rate * time - (double)whole) / size),
                             (float)model->delay_rate};
}

void steerer_write_tables(struct steerer *steerer, const struct backlog *backlog, struct spectra_block block,
                          uint32_t *lost, struct steering *steering)
{
    const struct fengine_shape *shape = block.shape, rows = row_shape(steerer, shape->spectra);
    int64_t segments = fengine_segments(shape), size = fengine_frame_samples(shape),
            row_parts = fengine_row_parts(&rows);
    bound_offsets(steerer, block);
    for (int64_t n = 0; n < fengine_streams(shape); n++) {
        const struct stream_source *stream = &steerer->streams[n];
        int64_t origin = origin_of(steerer, block, stream->row);
        uint32_t *masks = lost + n / shape->bands * segments;
        bool is_first_band = n % shape->bands == 0;
        for (int64_t segment = 0; segment < segments; segment++) {
            int64_t spectrum = block.first_spectrum + segment * SEGMENT_SPECTRA;
            int64_t whole = steerer->is_plain ? 0 : whole_delay(shape, &stream->model, spectrum);
            int64_t sample = spectrum * size + whole;
            if (is_first_band)
                masks[segment] =
                    ~bits_from(block.wanted.first - spectrum) | bits_from(block.wanted.end - spectrum);
            masks[segment] |= backlog_lost_windows(backlog, stream->row, sample, size);
            if (!steerer->is_plain)
                steering[n * segments + segment] = steer_segment(
                    shape, &stream->model, spectrum, whole,
                    stream->row * row_parts + ((sample - origin) * shape->interleave + stream->member) *
                                                  fengine_sample_parts(shape));
        }
    }
}

int steerer_find_voltages(const struct steerer *steerer, const struct backlog *backlog,
                          struct spectra_block block, int64_t row, struct stretch stretches[STRETCHES_MAX])
{
    struct fengine_shape rows = row_shape(steerer, block.shape->spectra);
    int64_t size = fengine_frame_samples(&rows);
    struct interval samples = {down_to_8(block.wanted.first * size + steerer->offsets[row].first),
                               (block.wanted.end + rows.taps - 1) * size + steerer->offsets[row].end};
    int count = backlog_find(backlog, row, origin_of(steerer, block, row), samples, stretches);
    for (int i = 0; i < count; i++)
        stretches[i].offset += row * fengine_row_bytes(&rows);
    return count;
}

void steerer_gather_voltages(const struct steerer *steerer, const struct backlog *backlog,
                             struct spectra_block block, uint8_t *voltages)
{
    int64_t shares =
        divide_up(fengine_rows(block.shape) * fengine_row_bytes(block.shape), steerer->rows * THREAD_BYTES);
#pragma omp parallel for
    for (int64_t n = 0; n < steerer->rows * shares; n++) {
        struct stretch stretches[STRETCHES_MAX];
        for (int i = steerer_find_voltages(steerer, backlog, block, n / shares, stretches); i-- > 0;) {
            int64_t first = stretches[i].size_bytes * (n % shares) / shares,
                    end = stretches[i].size_bytes * (n % shares + 1) / shares;
            memcpy(voltages + stretches[i].offset + first, stretches[i].data + first, (size_t)(end - first));
        }
    }
}
