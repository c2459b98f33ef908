#include "harness/apps/correlate/timeline.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/recording/live.h"

bool timeline_see(struct timeline *timeline, int64_t first_spectrum, int64_t end_spectrum,
                  struct error *error)
{
    int64_t index = first_spectrum / timeline->span;
    timeline->empty_integrations += max_i64(index - divide_up(timeline->seen_spectra, timeline->span), 0);
    timeline->seen_spectra = end_spectrum;
    int64_t allowed = min_i64(EMPTY_INTEGRATIONS_MAX, EMPTY_MAX_BYTES / timeline->result_bytes);
    return timeline->empty_integrations <= allowed + index - timeline->empty_integrations ||
           FAIL(error, ERROR_INPUT,
                "jumps in the time stamps leave %" PRId64 " integrations empty by spectrum %" PRId64
                "; correlate the parts separately, or leave out --integrate",
                timeline->empty_integrations, first_spectrum);
}

static bool give(struct timeline *timeline, const struct integration *integration, struct error *error)
{
    timeline->given++;
    return (integration->spectra < timeline->span && live_is_stopped()) ||
           timeline->sink.take(timeline->sink.context, integration, error);
}

bool timeline_finish(struct timeline *timeline, int64_t all_spectra, struct error *error)
{
    if (timeline->given * timeline->span >= all_spectra)
        return true;
    int64_t *zeros = allocate((size_t)timeline->values, sizeof *zeros, error);
    bool ok = zeros != NULL;
    for (int64_t first = timeline->given * timeline->span; ok && first < all_spectra; first += timeline->span)
        ok = give(timeline,
                  &(struct integration){first, min_i64(timeline->span, all_spectra - first), zeros, zeros},
                  error);
    free(zeros);
    return ok;
}

bool timeline_add(struct timeline *timeline, const struct integration *integration, struct error *error)
{
    return timeline_finish(timeline, integration->first_spectrum, error) &&
           give(timeline, integration, error);
}
