#include "harness/library/gains.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

enum { WINDOW_SPECTRA_MAX = 256, WINDOW_PARTS_MAX = 1 << 26 };

/* By the output's bits: the root mean square of a part, in counts, and the share of clipped values that earns
 * a warning. Gaussian noise clips 0.5% at 4 bits, and nothing at 8. */
static const struct aim {
    double rms, warning_share;
} AIM_4 = {2.5, 0.03}, AIM_8 = {16, 1e-4};

/* A channel this far below its stream's mean power holds only the errors of arithmetic. */
static const double POWER_FLOOR = 1e-10;

static bool take_given(struct gain_setter *setter, const struct fengine_shape *shape, const float *given,
                       struct error *error)
{
    for (int64_t n = 0, count = shape->bands * shape->channels; n < shape->antennas * count; n++) {
        if (!(given[n] >= FLT_MIN && given[n] <= FLT_MAX))
            return FAIL(error, ERROR_INPUT,
                        "the gain of input %" PRId64 ", channel %" PRId64 " is %g; give a number above 0",
                        n / count, n % count, given[n]);
        setter->gains[n] = given[n];
    }
    return true;
}

bool gain_setter_start(struct gain_setter *setter, const struct steerer *steerer, const float *given,
                       struct error *error)
{
    const struct fengine_shape *shape = &steerer->shape, *window = &setter->window;
    int64_t streams = fengine_streams(shape), spectra = WINDOW_SPECTRA_MAX;
    *setter =
        (struct gain_setter){.gains = allocate((size_t)(streams * shape->channels), sizeof(float), error)};
    if (!setter->gains || given)
        return setter->gains && take_given(setter, shape, given, error);
    while (spectra > SEGMENT_SPECTRA && spectra * streams * 2 * shape->channels > WINDOW_PARTS_MAX)
        spectra /= 2;
    setter->window = steerer_block_shape(steerer, spectra);
    setter->unset_streams = streams;
    setter->voltages = allocate((size_t)fengine_rows(window), (size_t)fengine_row_bytes(window), error);
    setter->weights = allocate((size_t)(shape->taps * fengine_frame_samples(shape)), sizeof(float), error);
    setter->lost =
        allocate((size_t)(shape->antennas * fengine_segments(window)), sizeof *setter->lost, error);
    setter->steering =
        allocate((size_t)(streams * fengine_segments(window)), sizeof *setter->steering, error);
    setter->levels = allocate((size_t)(streams * shape->channels), sizeof *setter->levels, error);
    if (!setter->voltages || !setter->weights || !setter->lost || !setter->steering || !setter->levels)
        return false;
    fengine_weights(shape, setter->weights);
    return host_fengine_start(&setter->engine, window, (int)min_i64(omp_get_max_threads(), streams), error);
}

static void end_surveys(struct gain_setter *setter)
{
    host_fengine_release(&setter->engine);
    free(setter->voltages);
    free(setter->weights);
    free(setter->lost);
    free(setter->steering);
    free(setter->levels);
    *setter = (struct gain_setter){.gains = setter->gains};
}

void gain_setter_release(struct gain_setter *setter)
{
    end_surveys(setter);
    free(setter->gains);
}

/* False if the stream has no signal. */
static bool set_gains(const struct fengine_shape *shape, const struct channel_level *levels, int spectra,
                      float *gains)
{
    double mean = 0, mean_log = 0, rms = (shape->bits == 4 ? AIM_4 : AIM_8).rms;
    for (int64_t channel = 0; channel < shape->channels; channel++)
        mean += levels[channel].power / (double)shape->channels;
    if (!(mean > 0 && isfinite(mean)))
        return false;
    for (int64_t channel = 0; channel < shape->channels; channel++)
        mean_log += log(fmax(levels[channel].power, POWER_FLOOR * mean)) / (double)shape->channels;
    /* In a few spectra a channel may be quiet by chance, and so is not believed to be far below the others.
     */
    double least = fmax(POWER_FLOOR * mean, ldexp(exp(mean_log), 2 - spectra));
    for (int64_t channel = 0; channel < shape->channels; channel++) {
        double gain = rms / sqrt(fmax(levels[channel].power, least) / (2 * spectra));
        if (shape->bits == 8)
            gain = fmin(gain, fengine_limit(shape) / sqrt(levels[channel].peak));
        gains[channel] = (float)fmin(gain, FLT_MAX);
    }
    return true;
}

/* Of a stream that has no gains yet; else 0. */
static int useful_spectra(const struct gain_setter *setter, int64_t stream)
{
    const struct fengine_shape *window = &setter->window;
    int spectra = 0;
    for (int64_t s = 0; s < window->spectra && setter->gains[stream * window->channels] == 0;
         s += SEGMENT_SPECTRA)
        spectra += __builtin_popcount(~fengine_lost_from(window, setter->lost, stream / window->bands, s));
    return spectra;
}

bool gain_setter_survey(struct gain_setter *setter, struct steerer *steerer, const struct backlog *backlog,
                        struct interval spectra)
{
    const struct fengine_shape *window = &setter->window;
    struct spectra_block block = {window, spectra.first, spectra};
    steerer_write_tables(steerer, backlog, block, setter->lost, setter->steering);
    int64_t first = 0, streams = fengine_streams(window), unset_before = setter->unset_streams;
    while (first < streams && useful_spectra(setter, first) == 0)
        first++;
    if (first == streams)
        return false;
    steerer_gather_voltages(steerer, backlog, block, setter->voltages);
    host_fengine_survey(&setter->engine,
                        &(struct fengine_input){setter->voltages, setter->weights, setter->gains,
                                                setter->lost, setter->steering},
                        setter->levels);
    for (int64_t stream = first; stream < streams; stream++) {
        int count = useful_spectra(setter, stream);
        if (count > 0 && set_gains(window, setter->levels + stream * window->channels, count,
                                   setter->gains + stream * window->channels))
            setter->unset_streams--;
    }
    if (setter->unset_streams == 0)
        end_surveys(setter);
    return setter->unset_streams < unset_before;
}

void gains_divide_out(const struct fengine_shape *shape, const float *gains, const int64_t *sums,
                      double *visibilities)
{
    struct xengine_shape output = fengine_output_shape(shape);
    int64_t channels = output.channels, values = 2 * xengine_baselines(&output);
#pragma omp parallel for if (channels * values > 1 << 16)
    for (int64_t channel = 0; channel < channels; channel++)
        for (int64_t i = 0, at = channel * values; i < shape->antennas; i++)
            for (int64_t j = i; j < shape->antennas; j++, at += 2) {
                double product = (double)gains[i * channels + channel] * gains[j * channels + channel];
                double scale = product > 0 ? 1 / product : 0;
                visibilities[at] = (double)sums[at] * scale;
                visibilities[at + 1] = (double)sums[at + 1] * scale;
            }
}

bool gains_warn(const struct fengine_shape *shape, const struct clipping *clipping, char *text,
                size_t size_bytes)
{
    double least = (shape->bits == 4 ? AIM_4 : AIM_8).warning_share, worst_share = 0;
    int64_t worst = 0, count = 0;
    for (int64_t input = 0; input < shape->antennas; input++) {
        double share = (double)clipping[input].clipped / (double)max_i64(1, clipping[input].rounded);
        count += share > least;
        worst = share > worst_share ? input : worst;
        worst_share = fmax(worst_share, share);
    }
    if (count == 0)
        return false;
    text_format(text, size_bytes, "%.3g%% of input %" PRId64 "'s channelised samples clipped at %d bits",
                100 * worst_share, worst, shape->bits);
    if (count > 1)
        text_append(text, size_bytes, ", the worst of %" PRId64 " such inputs", count);
    text_append(text, size_bytes, ", so its power is understated; %s",
                shape->bits == 4 ? "use 8 bits, or lower gains"
                                 : "it has grown stronger than its gains allow");
    return true;
}
