#include "kernels/fengine/host.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/clones.h"
#include "kernels/dsp/numbers.h"

/* The filter unpacks TILE parts of each frame at a time, and sums a block of taps and spectra in registers.
 */
enum { VECTOR = 8, TILE = 128, TILE_VECTORS = TILE / VECTOR, BLOCK_SPECTRA = 8, BLOCK_TAPS = 4 };
enum { RUN_PARTS = 1 << 16, LINE_BYTES = 64, LINE_FLOATS = LINE_BYTES / sizeof(float) };
typedef float vector __attribute__((vector_size(VECTOR * sizeof(float))));

/* A thread's memory. */
struct space {
    float *tile;                /* [run_spectra + taps - 1][TILE] */
    cf *frames;                 /* [run_spectra][frame_points] */
    float *re, *im;             /* the bins of a spectrum */
    float *whole_re, *whole_im; /* before they are parted */
    uint8_t *samples;
};

static int64_t row_floats(const struct host_fengine *engine)
{
    return round_up(engine->shape.channels + 1, LINE_FLOATS);
}

static int64_t tile_floats(const struct host_fengine *engine)
{
    return (engine->run_spectra + engine->shape.taps - 1) * TILE;
}

static int64_t space_floats(const struct host_fengine *engine)
{
    return tile_floats(engine) + 2 * engine->run_spectra * engine->frame_points + 5 * row_floats(engine);
}

static struct space own_space(const struct host_fengine *engine)
{
    float *tile = engine->spaces + omp_get_thread_num() * space_floats(engine),
          *frames = tile + tile_floats(engine);
    float *rows = frames + 2 * engine->run_spectra * engine->frame_points;
    int64_t row = row_floats(engine);
    return (struct space){
        tile, (cf *)frames, rows, rows + row, rows + 2 * row, rows + 3 * row, (uint8_t *)(rows + 4 * row)};
}

static float *allocate_floats(int64_t count)
{
    size_t size_bytes = (size_t)round_up(count, LINE_FLOATS) * sizeof(float);
    float *floats = aligned_alloc(LINE_BYTES, size_bytes);
    return floats ? memset(floats, 0, size_bytes) : NULL;
}

bool host_fengine_start(struct host_fengine *engine, const struct fengine_shape *shape, int threads,
                        struct error *error)
{
    int64_t channels = shape->channels;
    /* A line of padding keeps frames from sharing the sets of the cache. */
    *engine = (struct host_fengine){.shape = *shape,
                                    .threads = threads,
                                    .run_spectra = SEGMENT_SPECTRA,
                                    .frame_points = round_up(channels, LINE_FLOATS / 2) + LINE_FLOATS / 2};
    while (engine->run_spectra > max_i64(BLOCK_SPECTRA, shape->taps) &&
           engine->run_spectra * 2 * channels > RUN_PARTS)
        engine->run_spectra /= 2;
    engine->weights = allocate_floats(shape->taps * round_up(2 * channels, TILE));
    engine->twiddles = allocate_floats(2 * channels);
    engine->spaces = allocate_floats(threads * space_floats(engine));
    if (!engine->weights || !engine->twiddles || !engine->spaces)
        return FAIL_MEMORY(error);
    for (int64_t k = 0; k < channels; k++) {
        engine->twiddles[k] = (float)cos(M_PI * (double)k / (double)channels);
        engine->twiddles[channels + k] = (float)-sin(M_PI * (double)k / (double)channels);
    }
    for (int byte = 0; byte < 256; byte++)
        for (int part = 0; part < 8 / shape->sample_bits; part++)
            engine->levels[byte][part] = (float)fengine_part(shape, &(uint8_t){(uint8_t)byte}, part);
    engine->fft =
        host_fft_create((struct host_fft_settings){.size = channels, .sign = -1, .threads = threads}, error);
    return engine->fft != NULL;
}

void host_fengine_release(struct host_fengine *engine)
{
    host_fft_destroy(engine->fft);
    free(engine->weights);
    free(engine->twiddles);
    free(engine->spaces);
}

/* Parts of under a byte that follow each other, a byte at a time. */
ALWAYS_INLINE void unpack_bytes(const struct host_fengine *engine, const uint8_t *voltages, int64_t first,
                                int64_t count, int byte_parts, float *restrict parts)
{
    float whole[TILE + 16];
    const uint8_t *bytes = voltages + first / byte_parts;
    for (int64_t n = 0; n * byte_parts < first % byte_parts + count; n++)
        memcpy(whole + n * byte_parts, engine->levels[bytes[n]], (size_t)byte_parts * sizeof(float));
    memcpy(parts, whole + first % byte_parts, (size_t)count * sizeof(float));
}

/* Takes every `step`-th part from `first` on to every `gap`-th float. */
ALWAYS_INLINE void unpack_spaced(const struct host_fengine *engine, const uint8_t *voltages, int64_t first,
                                 int64_t step, int64_t count, int64_t gap, float *restrict parts)
{
    const struct fengine_shape *shape = &engine->shape;
    int bits = shape->sample_bits, flip = shape->coding == CODING_SIGNED && bits <= 16 ? 1 << (bits - 1) : 0;
    float zero = (bits == 8 ? 128.0f : 32768.0f) - (shape->coding == CODING_CENTRED ? 0.5f : 0);
    const uint8_t *bytes = voltages + first * bits / 8;
    if (bits == FLOAT_BITS) {
#pragma omp simd
        for (int64_t n = 0; n < count; n++)
            parts[n * gap] = ((const float *)bytes)[n * step];
    } else if (bits == 16) { /* NOLINT(bugprone-branch-clone): it cannot see into the pragmas */
#pragma omp simd
        for (int64_t n = 0; n < count; n++)
            parts[n * gap] = (float)(((const uint16_t *)bytes)[n * step] ^ flip) - zero;
    } else if (bits == 8) {
#pragma omp simd
        for (int64_t n = 0; n < count; n++)
            parts[n * gap] = (float)(bytes[n * step] ^ flip) - zero;
    } else {
        for (int64_t n = 0, shift = 3 - bits / 2; n < count; n++, first += step)
            parts[n * gap] = engine->levels[voltages[first >> shift]][first & ((1 << shift) - 1)];
    }
}

/* An even count of a stream's parts. */
ALWAYS_INLINE void unpack(const struct host_fengine *engine, const uint8_t *voltages, int64_t first,
                          int64_t count, float *restrict parts)
{
    const struct fengine_shape *shape = &engine->shape;
    int64_t sample_parts = fengine_sample_parts(shape);
    if (shape->interleave > 1)
        for (int64_t part = 0; part < sample_parts; part++)
            unpack_spaced(engine, voltages, first + part, shape->interleave * sample_parts,
                          count / sample_parts, sample_parts, parts + part);
    else if (shape->sample_bits == 1)
        unpack_bytes(engine, voltages, first, count, 8, parts);
    else if (shape->sample_bits == 2)
        unpack_bytes(engine, voltages, first, count, 4, parts);
    else if (shape->sample_bits == 4)
        unpack_bytes(engine, voltages, first, count, 2, parts);
    else
        unpack_spaced(engine, voltages, first, 1, count, 1, parts);
}

ALWAYS_INLINE void add_taps(const vector *tile, const vector *weights, int taps, vector sums[BLOCK_SPECTRA])
{
    UNROLL
    for (int64_t frame = 0; frame < BLOCK_SPECTRA + taps - 1; frame++) {
        vector parts = tile[frame * TILE_VECTORS];
        UNROLL
        for (int64_t tap = 0; tap < taps; tap++)
            if (frame >= tap && frame - tap < BLOCK_SPECTRA)
                sums[frame - tap] += parts * weights[tap * TILE_VECTORS];
    }
}

/* The sums of BLOCK_SPECTRA spectra, for one vector of a tile. */
ALWAYS_INLINE void filter_block(const vector *tile, const vector *weights, int64_t taps, vector *frames,
                                int64_t stride)
{
    vector sums[BLOCK_SPECTRA];
    UNROLL
    for (int s = 0; s < BLOCK_SPECTRA; s++)
        sums[s] = (vector){0};
    int64_t tap = 0;
    for (; tap + BLOCK_TAPS <= taps; tap += BLOCK_TAPS)
        add_taps(tile + tap * TILE_VECTORS, weights + tap * TILE_VECTORS, BLOCK_TAPS, sums);
    for (; tap < taps; tap++)
        add_taps(tile + tap * TILE_VECTORS, weights + tap * TILE_VECTORS, 1, sums);
    UNROLL
    for (int s = 0; s < BLOCK_SPECTRA; s++)
        frames[s * stride] = sums[s];
}

FMA_CLONES static void filter_tile(const struct host_fengine *engine, const uint8_t *voltages,
                                   int64_t first_part, int64_t column, float *tile, float *frames)
{
    const struct fengine_shape *shape = &engine->shape;
    int64_t parts = 2 * shape->channels, count = min_i64(TILE, parts - column);
    for (int64_t frame = 0; frame < engine->run_spectra + shape->taps - 1; frame++) {
        int64_t first = first_part + (frame * parts + column) * shape->interleave;
        unpack(engine, voltages, first, count, tile + frame * TILE);
        /* Frames are too far apart for the processor to see that the next tile's voltages will be wanted. */
        const uint8_t *next = voltages + (first + count * shape->interleave) * shape->sample_bits / 8;
        for (int64_t at = 0; column + count < parts && at < TILE * shape->sample_bits / 8; at += LINE_BYTES)
            __builtin_prefetch(next + at, 0, 2);
    }
    const vector *weights = (const vector *)(engine->weights + column * shape->taps);
    int64_t stride = 2 * engine->frame_points / VECTOR;
    for (int64_t s = 0; s < engine->run_spectra; s += BLOCK_SPECTRA)
        for (int64_t n = 0; n * VECTOR < count; n++)
            filter_block((const vector *)tile + s * TILE_VECTORS + n, weights + n, shape->taps,
                         (vector *)(frames + column) + s * stride + n, stride);
}

void host_fengine_filter(const struct host_fengine *engine, const struct fengine_input *input,
                         struct host_run run, cf *frames)
{
    const struct fengine_shape *shape = &engine->shape;
    if (!(~fengine_lost_from(shape, input->lost, run.stream / shape->bands, run.first_spectrum)
          << (SEGMENT_SPECTRA - run.spectra)))
        return; /* every spectrum is lost */
    int64_t first_part = fengine_steering(shape, input, run.stream, run.first_spectrum).first_part +
                         run.first_spectrum % SEGMENT_SPECTRA * 2 * shape->channels * shape->interleave;
    for (int64_t column = 0; column < 2 * shape->channels; column += TILE)
        filter_tile(engine, input->voltages, first_part, column, own_space(engine).tile, (float *)frames);
}

ALWAYS_INLINE void separate(const cf *restrict points, int64_t count, float *restrict re, float *restrict im)
{
#pragma omp simd
    for (int64_t k = 0; k < count; k++) {
        re[k] = points[k].x;
        im[k] = points[k].y;
    }
}

/* Puts the channels of a spectrum in space.re and space.im. */
FMA_CLONES static void take_bins(const struct host_fengine *engine, const cf *points, bool is_halved,
                                 const struct space *space)
{
    int64_t channels = engine->shape.channels, shift = engine->shape.is_complex ? channels / 2 : 0;
    float *re = space->re, *im = space->im, *whole_re = space->whole_re, *whole_im = space->whole_im;
    if (!is_halved) {
        separate(points, channels - shift, re + shift, im + shift);
        separate(points + channels - shift, shift, re, im);
        return;
    }
    separate(points, channels, whole_re, whole_im);
    whole_re[channels] = points[0].x;
    whole_im[channels] = points[0].y;
    const float *twiddle_re = engine->twiddles, *twiddle_im = engine->twiddles + channels;
#pragma omp simd
    for (int64_t k = 0; k < channels; k++) {
        float odd_re = whole_im[k] + whole_im[channels - k], odd_im = whole_re[channels - k] - whole_re[k];
        re[k] =
            0.5f * (whole_re[k] + whole_re[channels - k] + twiddle_re[k] * odd_re - twiddle_im[k] * odd_im);
        im[k] =
            0.5f * (whole_im[k] - whole_im[channels - k] + twiddle_re[k] * odd_im + twiddle_im[k] * odd_re);
    }
}

FMA_CLONES static void steer(const struct space *space, int channels, double phase, double slope)
{
    float *re = space->re, *im = space->im;
#pragma omp simd
    for (int channel = 0; channel < channels; channel++) {
        double turns = phase + channel * slope;
        struct phasor unit = phasor_of(turns - rint(turns));
        float turned_re = re[channel] * (float)unit.re - im[channel] * (float)unit.im;
        im[channel] = re[channel] * (float)unit.im + im[channel] * (float)unit.re;
        re[channel] = turned_re;
    }
}

/* What is not a number clips. */
ALWAYS_INLINE int round_part(float value, float limit)
{
    value = value > -limit ? value : -limit;
    return (int)rintf(value < limit ? value : limit);
}

ALWAYS_INLINE uint32_t round_to(int bits, const float *restrict re, const float *restrict im,
                                const float *restrict gains, int64_t channels, uint8_t *restrict samples)
{
    float limit = (float)((1 << (bits - 1)) - 1);
    uint32_t clipped = 0;
#pragma omp simd reduction(+ : clipped)
    for (int64_t channel = 0; channel < channels; channel++) {
        float x = re[channel] * gains[channel], y = im[channel] * gains[channel];
        clipped += !((fabsf(x) < limit + 0.5f) & (fabsf(y) < limit + 0.5f));
        if (bits == 4)
            samples[channel] = (uint8_t)(round_part(x, limit) * 16 | (round_part(y, limit) & 15));
        else
            ((uint16_t *)samples)[channel] =
                (uint16_t)(round_part(y, limit) * 256 | (round_part(x, limit) & 255));
    }
    return clipped;
}

SIMD_CLONES static uint32_t round_bins(const struct fengine_shape *shape, const struct space *space,
                                       const float *gains, uint8_t *samples)
{
    return shape->bits == 4 ? round_to(4, space->re, space->im, gains, shape->channels, samples)
                            : round_to(8, space->re, space->im, gains, shape->channels, samples);
}

/* Steers and rounds the bins in the space, and counts those that clip. */
static uint32_t round_spectrum(const struct host_fengine *engine, const struct fengine_input *input,
                               int64_t stream, int64_t spectrum, const struct space *space, uint8_t *samples)
{
    const struct fengine_shape *shape = &engine->shape;
    if (fengine_is_steered(shape)) {
        struct steering steering = fengine_steering(shape, input, stream, spectrum);
        double s = (double)(spectrum % SEGMENT_SPECTRA), slope = steering.slope + s * steering.slope_step;
        int64_t first_bin = shape->is_complex ? -(shape->channels / 2) : 0;
        double phase = steering.phase + s * steering.phase_step + (double)first_bin * slope;
        if (phase != 0 || slope != 0)
            steer(space, (int)shape->channels, phase, slope);
    }
    return round_bins(shape, space, input->gains + stream * shape->channels, samples);
}

static void transform_frame(const struct host_fengine *engine, cf *frame, const struct space *space)
{
    cf *points = host_fft_frame(engine->fft, omp_get_thread_num(), 0);
    host_fft_run(engine->fft, omp_get_thread_num(), frame, points);
    take_bins(engine, points, !engine->shape.is_complex, space);
}

void host_fengine_round(const struct host_fengine *engine, const struct fengine_input *input,
                        struct host_run run, cf *frames, enum frames_state state, struct host_output output)
{
    const struct fengine_shape *shape = &engine->shape;
    struct xengine_shape output_shape = fengine_output_shape(shape);
    struct xengine_strides strides = xengine_strides(&output_shape);
    struct space space = own_space(engine);
    int64_t antenna = run.stream / shape->bands, sample_bytes = shape->bits / 4;
    int64_t first =
        xengine_index_by(&strides, run.first_spectrum, antenna, run.stream % shape->bands * shape->channels);
    uint32_t clipped = 0, lost = fengine_lost_from(shape, input->lost, antenna, run.first_spectrum);
    for (int64_t s = 0; s < run.spectra; s++) {
        uint8_t *to = output.samples + (first + s * strides.spectrum) * sample_bytes;
        uint8_t *samples = strides.channel == 1 ? to : space.samples;
        if (lost >> s & 1) {
            memset(samples, 0, (size_t)(shape->channels * sample_bytes));
        } else {
            if (state != FRAMES_FILTERED)
                take_bins(engine, frames + s * engine->frame_points, state == FRAMES_HALVED, &space);
            else
                transform_frame(engine, frames + s * engine->frame_points, &space);
            clipped += round_spectrum(engine, input, run.stream, run.first_spectrum + s, &space, samples);
        }
        for (int64_t at = 0; samples != to && at < shape->channels * sample_bytes; at++)
            to[at / sample_bytes * strides.channel * sample_bytes + at % sample_bytes] = samples[at];
    }
    if (clipped) {
#pragma omp atomic
        output.clipped[antenna] += clipped;
    }
}

void host_fengine_begin(struct host_fengine *engine, const struct fengine_input *input)
{
    int64_t taps = engine->shape.taps, parts = 2 * engine->shape.channels;
    int shift = engine->shape.is_complex;
#pragma omp parallel for num_threads(engine->threads) if (taps * parts > RUN_PARTS)
    for (int64_t column = 0; column < parts; column += TILE)
        for (int64_t tap = 0; tap < taps; tap++)
            for (int64_t n = 0; n < min_i64(TILE, parts - column); n++)
                engine->weights[column * taps + tap * TILE + n] =
                    input->weights[(tap * parts + column + n) >> shift];
}

int64_t host_fengine_run_count(const struct host_fengine *engine)
{
    return fengine_streams(&engine->shape) * divide_up(engine->shape.spectra, engine->run_spectra);
}

struct host_run host_fengine_run_at(const struct host_fengine *engine, int64_t index)
{
    int64_t streams = fengine_streams(&engine->shape), first = index / streams * engine->run_spectra;
    return (struct host_run){index % streams, first,
                             min_i64(engine->run_spectra, engine->shape.spectra - first)};
}

void host_fengine_run(struct host_fengine *engine, const struct fengine_input *input,
                      struct host_output output)
{
    host_fengine_begin(engine, input);
    int64_t count = host_fengine_run_count(engine);
#pragma omp parallel for num_threads(engine->threads) schedule(guided)
    for (int64_t index = 0; index < count; index++) {
        struct host_run run = host_fengine_run_at(engine, index);
        host_fengine_filter(engine, input, run, own_space(engine).frames);
        host_fengine_round(engine, input, run, own_space(engine).frames, FRAMES_FILTERED, output);
    }
}

static void survey_stream(const struct host_fengine *engine, const struct fengine_input *input,
                          int64_t stream, struct channel_level *levels)
{
    const struct fengine_shape *shape = &engine->shape;
    struct space space = own_space(engine);
    memset(levels, 0, (size_t)shape->channels * sizeof *levels);
    for (int64_t index = stream; index < host_fengine_run_count(engine); index += fengine_streams(shape)) {
        struct host_run run = host_fengine_run_at(engine, index);
        uint32_t lost = fengine_lost_from(shape, input->lost, stream / shape->bands, run.first_spectrum);
        host_fengine_filter(engine, input, run, space.frames);
        for (int64_t s = 0; s < run.spectra; s++) {
            if (lost >> s & 1)
                continue;
            transform_frame(engine, space.frames + s * engine->frame_points, &space);
            for (int64_t channel = 0; channel < shape->channels; channel++) {
                double re = space.re[channel], im = space.im[channel], power = re * re + im * im;
                levels[channel].power += power;
                levels[channel].peak = power > levels[channel].peak ? power : levels[channel].peak;
            }
        }
    }
}

void host_fengine_survey(struct host_fengine *engine, const struct fengine_input *input,
                         struct channel_level *levels)
{
    int64_t channels = engine->shape.channels, streams = fengine_streams(&engine->shape);
    host_fengine_begin(engine, input);
#pragma omp parallel for num_threads(engine->threads) schedule(dynamic)
    for (int64_t stream = 0; stream < streams; stream++)
        if (input->gains[stream * channels] == 0)
            survey_stream(engine, input, stream, levels + stream * channels);
}
