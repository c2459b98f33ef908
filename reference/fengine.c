#include "reference/fengine.h"

#include <math.h>
#include <string.h>

#include "reference/dft.h"

const char *const fengine_coding_names[] = {"signed", "offset", "centred", NULL};

struct steering fengine_steering(const struct fengine_shape *shape, const struct fengine_input *input,
                                 int64_t stream, int64_t spectrum)
{
    int64_t segment = spectrum / SEGMENT_SPECTRA;
    if (fengine_is_steered(shape))
        return input->steering[stream * fengine_segments(shape) + segment];
    return (struct steering){.first_part = stream * fengine_row_parts(shape) +
                                           segment * SEGMENT_SPECTRA * 2 * shape->channels};
}

void fengine_weights(const struct fengine_shape *shape, float *weights)
{
    int64_t size = fengine_frame_samples(shape), count = shape->taps * size;
    for (int64_t k = 0; k < count; k++) {
        double angle = M_PI * (((double)k + 0.5) / (double)size - (double)shape->taps / 2);
        double sinc = angle == 0 ? 1 : sin(angle) / angle;
        weights[k] = shape->taps == 1
                         ? 1
                         : (float)(sinc * (0.54 - 0.46 * cos(2 * M_PI * (double)k / (double)(count - 1))));
    }
}

double fengine_part(const struct fengine_shape *shape, const uint8_t *voltages, int64_t part)
{
    int bits = shape->sample_bits;
    const uint8_t *bytes = voltages + part * bits / 8;
    if (bits == FLOAT_BITS) {
        float value;
        memcpy(&value, bytes, sizeof value);
        return value;
    }
    int half = 1 << (bits - 1), shift = (int)(part * bits % 8);
    if (shape->is_high_first && bits < 8)
        shift = 8 - bits - shift;
    int code = bits == 16 ? bytes[0] | bytes[1] << 8 : bytes[0] >> shift & (2 * half - 1);
    if (shape->coding == CODING_SIGNED)
        return (code ^ half) - half;
    if (bits == 1)
        return 2 * code - 1;
    if (bits == 2)
        return (const double[]){-3.316505, -1, 1, 3.316505}[code];
    return code - half + (shape->coding == CODING_CENTRED ? 0.5 : 0);
}

void fengine_spectrum(const struct fengine_shape *shape, const struct fengine_input *input, int64_t stream,
                      int64_t spectrum, const double complex *roots, double complex *space)
{
    struct steering steering = fengine_steering(shape, input, stream, spectrum);
    int64_t size = fengine_frame_samples(shape), s = spectrum % SEGMENT_SPECTRA;
    int64_t sample_stride = shape->interleave * fengine_sample_parts(shape);
    for (int64_t n = 0; n < size; n++) {
        space[n] = 0;
        for (int64_t t = 0; t < shape->taps; t++) {
            int64_t part = steering.first_part + ((s + t) * size + n) * sample_stride;
            double re = fengine_part(shape, input->voltages, part),
                   im = shape->is_complex ? fengine_part(shape, input->voltages, part + 1) : 0;
            space[n] += input->weights[t * size + n] * (re + I * im);
        }
    }
    double complex *bins = space + size;
    dft(roots, size, space, bins);
    for (int64_t channel = 0; channel < shape->channels; channel++) {
        int64_t bin = shape->is_complex ? channel - shape->channels / 2 : channel;
        double turns = steering.phase + (double)s * steering.phase_step +
                       (double)bin * (steering.slope + (double)s * steering.slope_step);
        space[channel] = bins[(bin + size) % size] * cexp(I * (2 * M_PI * turns));
    }
}

double fengine_slack(const struct fengine_shape *shape, const double complex *spectrum)
{
    double power = 0;
    for (int64_t channel = 0; channel < shape->channels; channel++)
        power += creal(spectrum[channel] * conj(spectrum[channel]));
    return 1e-4 * sqrt(power / (double)shape->channels * (double)shape->taps);
}
