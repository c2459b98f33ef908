/* The F-engine's right answer, in plain C: a polyphase filter, an FFT, a gain, and rounding.
 *
 * A stream is one band of one input. A frame is N of its samples: 2C real ones or C complex ones, and so 2C
 * parts either way. Spectrum s is the forward FFT of y[n] = sum over t of w[t N + n] x[(s + t) N + n]. Real
 * input keeps bins 0 to C - 1; complex input is shifted, so that bin 0 is channel C / 2.
 *
 * Voltages: [row][sample][member][re, im], packed and little-endian. A row interleaves its member streams.
 * Output:   the X-engine's input, where a stream's channel c is channel band * C + c. */
#pragma once

#include <complex.h>

#include "reference/xengine.h"

/* Spectra are lost and steered a segment at a time. A row's bytes are a multiple of ROW_ALIGNMENT. */
enum { SEGMENT_SPECTRA = 32, ROW_ALIGNMENT = 128, FLOAT_BITS = 32 };

/* Where an integer's zero is. With either offset, 1 bit is -1, +1 and 2 bits are -3.316505, -1, +1,
 * +3.316505.
 */
enum coding {
    CODING_SIGNED,  /* two's complement */
    CODING_OFFSET,  /* at 2^(bits - 1) */
    CODING_CENTRED, /* at 2^(bits - 1) - 1/2 */
};

/* Ends with NULL. */
extern const char *const fengine_coding_names[];

struct fengine_shape {
    int64_t antennas, bands, channels, taps, spectra;
    int bits;        /* of an output's part */
    int sample_bits; /* of an input's part: 1, 2, 4, 8, 16 or FLOAT_BITS */
    bool is_complex;
    bool is_high_first; /* parts of under a byte fill it from the top */
    enum coding coding;
    int64_t interleave; /* the members of a row */
    int64_t margin;     /* further samples in each row, as room for delays */
    enum xengine_layout layout;
};

/* A segment of one stream. Bin b of its spectrum s is multiplied by
 * exp(2 pi i (phase + s phase_step + b (slope + s slope_step))), where complex input has negative bins. */
struct steering {
    int64_t first_part; /* among all the voltages */
    float phase, phase_step, slope, slope_step;
};

struct fengine_input {
    const uint8_t *voltages;
    const float *weights;            /* [tap][N], none over 1 */
    const float *gains;              /* [stream][channel] */
    const uint32_t *lost;            /* [input][segment]: bit s makes spectrum s zero */
    const struct steering *steering; /* [stream][segment], if the shape is steered */
};

/* If not, row r is stream r, and its spectrum 0 begins at its first sample. */
static inline bool fengine_is_steered(const struct fengine_shape *shape)
{
    return shape->margin > 0 || shape->interleave > 1;
}

static inline int64_t fengine_streams(const struct fengine_shape *shape)
{
    return shape->antennas * shape->bands;
}

static inline int64_t fengine_rows(const struct fengine_shape *shape)
{
    return divide_up(fengine_streams(shape), shape->interleave);
}

static inline int64_t fengine_segments(const struct fengine_shape *shape)
{
    return divide_up(shape->spectra, SEGMENT_SPECTRA);
}

static inline int64_t fengine_sample_parts(const struct fengine_shape *shape)
{
    return shape->is_complex ? 2 : 1;
}

/* N. */
static inline int64_t fengine_frame_samples(const struct fengine_shape *shape)
{
    return 2 * shape->channels / fengine_sample_parts(shape);
}

/* Of one sample of every member of a row. */
static inline int64_t fengine_row_sample_bits(const struct fengine_shape *shape)
{
    return shape->interleave * fengine_sample_parts(shape) * shape->sample_bits;
}

/* A row has the samples of whole segments, and the margin. */
static inline int64_t fengine_row_bytes(const struct fengine_shape *shape)
{
    int64_t frames = fengine_segments(shape) * SEGMENT_SPECTRA + shape->taps - 1;
    int64_t samples = frames * fengine_frame_samples(shape) + shape->margin;
    return round_up(divide_up(samples * fengine_row_sample_bits(shape), 8), ROW_ALIGNMENT);
}

static inline int64_t fengine_row_parts(const struct fengine_shape *shape)
{
    return fengine_row_bytes(shape) * 8 / shape->sample_bits;
}

/* The largest part of an output. */
static inline int fengine_limit(const struct fengine_shape *shape)
{
    return (1 << (shape->bits - 1)) - 1;
}

static inline struct xengine_shape fengine_output_shape(const struct fengine_shape *shape)
{
    return (struct xengine_shape){.antennas = shape->antennas,
                                  .channels = shape->bands * shape->channels,
                                  .spectra = shape->spectra,
                                  .bits = shape->bits,
                                  .layout = shape->layout};
}

/* Bit 0 is set if the spectrum is lost. The others are for the rest of its segment. */
static inline uint32_t fengine_lost_from(const struct fengine_shape *shape, const uint32_t *lost,
                                         int64_t antenna, int64_t spectrum)
{
    return lost[antenna * fengine_segments(shape) + spectrum / SEGMENT_SPECTRA] >> spectrum % SEGMENT_SPECTRA;
}

/* The steering of a spectrum's segment. A shape that is not steered has it too, with no turning. */
struct steering fengine_steering(const struct fengine_shape *shape, const struct fengine_input *input,
                                 int64_t stream, int64_t spectrum);

/* w[k] = sinc((k + 1/2) / N - T / 2) hamming(T N)[k]; or all 1 for a single tap. */
void fengine_weights(const struct fengine_shape *shape, float *weights);

/* The value of a part of the voltages. */
double fengine_part(const struct fengine_shape *shape, const uint8_t *voltages, int64_t part);

/* One spectrum, before its gains. `roots` is dft_roots(N, -1), and `space` holds 2 N numbers; the result is
 * the first C of them. */
void fengine_spectrum(const struct fengine_shape *shape, const struct fengine_input *input, int64_t stream,
                      int64_t spectrum, const double complex *roots, double complex *space);

/* A part of such a spectrum may be rounded either way if it is within gain * fengine_slack + SLACK_COUNTS of
 * a half. That allows for floats, and for weights of 16 bits. */
#define SLACK_COUNTS 0.003
double fengine_slack(const struct fengine_shape *shape, const double complex *spectrum);
