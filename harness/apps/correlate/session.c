#include "harness/apps/correlate/session.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/base/ranks.h"
#include "harness/base/text.h"
#include "harness/measure/fixture.h"
#include "harness/workloads/xengine.h"

bool session_open(struct session *session, int64_t result_limit_mib, struct values *block,
                  struct error *error)
{
    const struct observation *observation = &session->observation;
    struct correlation *correlation = &session->correlation;
    int64_t span = correlation->integration_spectra,
            spectra = recording_estimate_spectra(correlation->recording);
    session->whole = (struct xengine_shape){.antennas = observation->inputs.count,
                                            .channels = observation->channels.count,
                                            .spectra = spectra,
                                            .bits = observation->description.bits};
    correlation->result_bytes = xengine_output_values(&session->whole) * (int64_t)sizeof(int64_t);
    if (correlation->result_bytes > result_limit_mib << 20)
        return FAIL(error, ERROR_INPUT,
                    "%" PRId64 " inputs of %" PRId64
                    " channels make %s an integration, over the limit of %" PRId64
                    " MiB; select fewer, or raise --max-result",
                    session->whole.antennas, session->whole.channels,
                    text_bytes((double)correlation->result_bytes).text, result_limit_mib);
    struct share share = share_of(&session->whole, ranks_self().rank, ranks_self().count);
    struct selection own = selection_part(&observation->channels, share.first_channel, share.channels);
    correlation->decoder = session->decoder =
        decoder_create(&observation->description, &observation->inputs, &own, error);
    if (!session->decoder || (ranks_self().rank == 0 && !products_open(&session->products, error)))
        return false;
    decoder_fold(session->decoder, span && spectra ? min_i64(span, spectra) : max_i64(span, spectra));
    correlation->stripes = share.stripes;
    correlation->threads = share_threads();
    struct xengine_shape folded = decoder_folded_shape(session->decoder, 0);
    *block = xengine_shape_values(&folded);
    values_set(block, "spectra", correlation_batch_spectra(correlation, false));
    return workload_complete_shape(&xengine_workload, block, block, error) &&
           fixture_check_size(&xengine_workload, block, error);
}

cJSON *session_line(const struct session *session, const char *kind)
{
    cJSON *line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "kind", kind);
    cJSON_AddStringToObject(line, "variant", session->correlation.choice.point.variant->name);
    cJSON_AddStringToObject(line, "device", session->correlation.choice.device.name);
    return line;
}

static bool gather_reports(struct session *session, struct error *error)
{
    cJSON *line = session_line(session, "rank");
    cJSON_AddStringToObject(line, "device_id", session->correlation.choice.device.id);
    cJSON_AddNumberToObject(line, "rank", ranks_self().rank);
    cJSON_AddNumberToObject(line, "ranks", ranks_self().count);
    cJSON_AddNumberToObject(line, "first_channel", (double)selection_at(&session->decoder->channels, 0));
    cJSON_AddNumberToObject(line, "channels", (double)session->decoder->channels.count);
    cJSON_AddNumberToObject(line, "spectra", (double)session->tally.spectra);
    json_add_figure(line, "seconds", session->tally.seconds);
    session->rank_lines = cJSON_CreateArray();
    bool ok = gather_finish(line, session->rank_lines, error);
    cJSON_Delete(line);
    return ok;
}

bool session_run(struct session *session, struct watcher watcher, struct error *error)
{
    struct correlation *correlation = &session->correlation;
    values_set(&correlation->choice.point.shape, "spectra",
               correlation_batch_spectra(correlation, correlation->choice.device.backend == BACKEND_CPU));
    struct gather gather = {.whole = session->whole, .next = {&session->products, products_add, watcher}};
    struct sink sink = gather_sink(&gather);
    bool ok = correlation_run(correlation, &sink, &session->tally, error);
    free(gather.sums);
    return ok && (!ranks_are_launched() || gather_reports(session, error)) &&
           (ranks_self().rank > 0 || products_commit(&session->products, error));
}

void session_close(struct session *session)
{
    cJSON_Delete(session->rank_lines);
    products_destroy(&session->products);
    free(session->decoder);
    free(session->observation.array.antennas);
    recording_close(session->correlation.recording);
}
