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
                    "; list the recording's in its order, or correct --polarisations",
                    array->count, needed);
    assume(observation, "antennas 10 m apart from west to east at latitude 0 and longitude 0 (--array)");
    array->antennas = allocate((size_t)needed, sizeof *array->antennas, error);
    for (; array->antennas && (int64_t)array->count < needed; array->count++) {
        struct antenna *antenna = &array->antennas[array->count];
        text_format(antenna->name, sizeof antenna->name, "%zu", array->count);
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
        description->sample_rate_hz = description->channel_hz != 0 ? fabs(description->channel_hz) : 1e6;
        assume(observation, description->channel_hz != 0
                                ? "a sample rate of the channels' width (--sample-rate)"
                                : "1,000,000 spectra a second (--sample-rate)");
    }
    if (description->channel_hz == 0) {
        description->channel_hz = description->sample_rate_hz;
        assume(observation, "rising channels as wide as the sample rate (--bandwidth)");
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

int64_t observation_antenna_number(const struct observation *observation, int64_t antenna)
{
    return selection_at(&observation->inputs, antenna * observation->polarisations) /
           observation->description.polarisations;
}

double observation_frequency_hz(const struct observation *observation, int64_t channel)
{
    const struct description *description = &observation->description;
    double from_centre =
        (double)selection_at(&observation->channels, channel) - (double)(description->channels - 1) / 2;
    return description->centre_hz + from_centre * description->channel_hz;
}
