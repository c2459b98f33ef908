#include "harness/cli/channeliser_flags.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/cli/recording_flags.h"

enum { DEFAULT_TAPS = 4 };

/* Reads a number for each input into the member at `offset` of its model. */
static bool read_list(const struct invocation *invocation, const char *name, size_t offset, double unit,
                      int64_t inputs, struct delay_model **models, struct error *error)
{
    const char *text = option_text(invocation, name), *at = text;
    if (text && !*models && !(*models = allocate((size_t)inputs, sizeof **models, error)))
        return false;
    for (int64_t i = 0; text && i < inputs; i++) {
        char *end;
        double value = strtod(at, &end) * unit;
        if (end == at || !isfinite(value) || end[strspn(end, " ")] != (i + 1 < inputs ? ',' : '\0'))
            return FAIL(error, ERROR_INPUT,
                        "--%s is \"%s\"; give a number for each of the %" PRId64
                        " inputs, with commas between them",
                        name, text, inputs);
        memcpy((char *)&(*models)[i] + offset, &value, sizeof value);
        at = end + strspn(end, " ") + 1;
    }
    return true;
}

bool channeliser_flags(const struct invocation *invocation, struct observation *observation,
                       struct channelisation *channelisation, struct error *error)
{
    const struct description *its = &observation->description;
    bool is_asked = option_is_given(invocation, "channelise");
    int64_t inputs = observation->inputs.count;
    struct delay_model **models = &channelisation->delays;
    int is_narrow = false;
    observation->bins = 1;
    observation->taps = is_asked ? DEFAULT_TAPS : 1;
    if (!option_integer(invocation, "channelise", 1, CHANNELS_MAX, &observation->bins, error) ||
        !option_integer(invocation, "taps", 1, CHANNELS_MAX, &observation->taps, error) ||
        !recording_flags_word(invocation, "round-bits", WORDS("8", "4"), 0, &is_narrow, error) ||
        !read_list(invocation, "delay", offsetof(struct delay_model, delay), 1, inputs, models, error) ||
        !read_list(invocation, "delay-rate", offsetof(struct delay_model, delay_rate), 1, inputs, models,
                   error) ||
        !read_list(invocation, "phase", offsetof(struct delay_model, phase), 1.0 / 360, inputs, models,
                   error) ||
        !read_list(invocation, "phase-rate", offsetof(struct delay_model, phase_rate),
                   1 / observation_sample_rate_hz(observation), inputs, models, error))
        return false;
    channelisation->bits = is_narrow ? 4 : 8;
    channelisation->gains = option_text(invocation, "gains");
    observation->is_channelised =
        is_asked ||
        (!its->is_real && (*models || (its->is_code_named && its->encoding.code == CODE_SYMMETRIC)));
    for (const char *const *name = WORDS("taps", "round-bits", "gains"); *name; name++)
        if (!observation->is_channelised && option_is_given(invocation, *name))
            return FAIL(error, ERROR_INPUT, "--%s is an option of the channeliser; add --channelise C",
                        *name);
    return true;
}
