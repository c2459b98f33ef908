#include "harness/apps/correlate/observation.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "harness/base/text.h"

enum { ASSUMED_SPACING_M = 10, J2000_SECOND = 946728000 };

static void assume(struct observation *observation, const char *what)
{
    text_list(observation->assumed, sizeof observation->assumed, what);
}

static bool find_antennas(struct observation *observation, struct error *error)
{
    struct description *description = &observation->description;
    const struct selection *inputs = &observation->inputs;
    if (!description->polarisations) {
        description->polarisations = description->inputs == 2 * (int64_t)observation->array.count ? 2 : 1;
        if (!observation->array.count && description->inputs > 1)
            assume(observation, "each input is an antenna (--polarisations)");
    }
    int each = description->polarisations, first = (int)(selection_at(inputs, 0) % each);
    bool is_single = true, is_paired = each == 2;
    for (const struct range *range = inputs->ranges; range < inputs->ranges + inputs->range_count; range++) {
        is_single &= each == 1 || (range->count == 1 && range->first % 2 == first);
        is_paired &= range->first % 2 == 0 && range->count % 2 == 0;
    }
    if (!is_single && !is_paired)
        return FAIL(
            error, ERROR_INPUT,
            "UVH5 needs the same polarisations of every antenna; select whole pairs of inputs, or the "
            "same one of each pair, or give --polarisations 1");
    observation->polarisations = is_paired ? 2 : 1;
    observation->first_polarisation = first;
    observation->antennas = inputs->count / observation->polarisations;
    return true;
}

static bool place_antennas(struct observation *observation, struct error *error)
{
    struct array *array = &observation->array;
    int64_t needed = divide_up(observation->description.inputs, observation->description.polarisations);
    if (!array->telescope[0])
        text_copy(array->telescope, sizeof array->telescope,
                  observation->description.telescope[0] ? observation->description.telescope : "unknown");
    if (array->count)
        return (int64_t)array->count == needed ||
               FAIL(error, ERROR_INPUT,
                    "the array has %zu antennas and the recording %" PRId64
                    "; name the recorded ones in order with --array-antennas, or correct --polarisations",
                    array->count, needed);
    assume(observation, "antennas 10 m apart from west to east at latitude 0 and longitude 0 (--array)");
    array->antennas = allocate((size_t)needed, sizeof *array->antennas, error);
    for (; array->antennas && (int64_t)array->count < needed; array->count++) {
        struct antenna *antenna = &array->antennas[array->count];
        text_format(antenna->name, sizeof antenna->name, "%zu", array->count);
        antenna->number = (int64_t)array->count;
        antenna->offset_m[0] = ASSUMED_SPACING_M * (double)array->count;
    }
    return array->antennas != NULL;
}

bool observation_complete(struct observation *observation, struct error *error)
{
    struct description *description = &observation->description;
    if (!find_antennas(observation, error) || !place_antennas(observation, error))
        return false;
    if (description->sample_rate_hz == 0) {
        description->sample_rate_hz = observation_sample_rate_hz(observation);
        assume(observation, description->channel_hz != 0
                                ? "the sample rate of the channels' width (--sample-rate)"
                                : "1,000,000 samples a second (--sample-rate)");
    }
    if (description->channel_hz == 0) {
        description->channel_hz = description->sample_rate_hz * observation_band_turns(observation);
        assume(observation, "rising channels as wide as the sample rate allows (--bandwidth)");
    }
    if (description->centre_hz <= 0) {
        description->centre_hz = 1e9 + fabs(description->channel_hz) * (double)description->channels / 2;
        assume(observation, "a band that begins at 1 GHz (--frequency)");
    }
    if (!description->has_start) {
        description->start.second = J2000_SECOND;
        assume(observation, "a start at 2000-01-01T12:00:00 (--start)");
    }
    return true;
}

const struct antenna *observation_antenna(const struct observation *observation, int64_t antenna)
{
    return observation->array.antennas +
           selection_at(&observation->inputs, antenna * observation->polarisations) /
               observation->description.polarisations;
}

bool observation_check_length(const struct observation *observation, int64_t samples, struct error *error)
{
    return observation_spectra(observation, samples) > 0 ||
           FAIL(error, ERROR_INPUT,
                "the recording is shorter than the %" PRId64
                " samples of one spectrum; lower --channelise or --taps",
                observation->taps * observation_frame_samples(observation));
}

double observation_sample_rate_hz(const struct observation *observation)
{
    const struct description *its = &observation->description;
    return its->sample_rate_hz > 0 ? its->sample_rate_hz
           : its->channel_hz != 0  ? fabs(its->channel_hz) * (its->is_real ? 2 : 1)
                                   : 1e6;
}

double observation_middle(const struct observation *observation, const struct integration *integration)
{
    return (double)integration->first_spectrum + (double)(integration->spectra + observation->taps - 1) / 2;
}

double observation_band_turns(const struct observation *observation)
{
    const struct description *its = &observation->description;
    return its->channel_hz != 0 ? fabs(its->channel_hz) / observation_sample_rate_hz(observation)
           : its->is_real       ? 0.5
                                : 1;
}

double observation_band_origin(const struct observation *observation, int64_t band)
{
    int64_t middle = observation->description.is_real ? 0 : observation->description.channels / 2;
    return (double)(selection_at(&observation->channels, band) - middle) *
           observation_band_turns(observation);
}

/* From its band's frequency 0. */
static double bin_turns(const struct observation *observation, int64_t channel)
{
    int64_t bin =
        channel % observation->bins - (observation->description.is_real ? 0 : observation->bins / 2);
    return (double)bin / (double)observation_frame_samples(observation);
}

double observation_turns(const struct observation *observation, int64_t channel)
{
    return observation_band_origin(observation, channel / observation->bins) +
           bin_turns(observation, channel);
}

int64_t observation_channel_number(const struct observation *observation, int64_t channel)
{
    return selection_at(&observation->channels, channel / observation->bins) * observation->bins +
           channel % observation->bins;
}

double observation_frequency_hz(const struct observation *observation, int64_t channel)
{
    const struct description *its = &observation->description;
    double from_centre = (double)selection_at(&observation->channels, channel / observation->bins) -
                         (double)(its->channels - 1) / 2;
    double within = bin_turns(observation, channel) - (its->is_real ? 0.25 : 0);
    return its->centre_hz + from_centre * its->channel_hz +
           within * copysign(its->sample_rate_hz, its->channel_hz);
}

double observation_width_hz(const struct observation *observation)
{
    const struct description *its = &observation->description;
    return observation->bins > 1 ? its->sample_rate_hz / (double)observation_frame_samples(observation)
                                 : fabs(its->channel_hz);
}
