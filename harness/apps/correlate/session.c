#include "harness/apps/correlate/session.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/base/ranks.h"
#include "harness/base/text.h"
#include "harness/library/engine.h"
#include "harness/measure/fixture.h"
#include "harness/recording/live.h"
#include "harness/workloads/xengine.h"

/* With no length given, fringes need short integrations of their own, which are then added up. */
static int64_t choose_span(const struct session *session)
{
    enum { UNKNOWN_LENGTH_SPAN = 256 };
    if (session->integration_spectra || !session->products.wants_fringes)
        return session->integration_spectra ? session->integration_spectra : SPAN_OF_ALL;
    return session->whole.spectra ? divide_up(session->whole.spectra, FRINGE_ROWS) : UNKNOWN_LENGTH_SPAN;
}

static bool divide_work(struct session *session, struct error *error)
{
    const struct observation *observation = &session->observation;
    struct correlation *correlation = &session->correlation;
    struct xengine_shape *whole = &session->whole;
    *whole = (struct xengine_shape){
        .antennas = observation->inputs.count,
        .channels = observation_channels(observation),
        .spectra = observation_spectra(observation, recording_estimate_spectra(correlation->recording)),
        .bits = observation->is_channelised ? session->channelisation.bits : observation->description.bits};
    int64_t samples = recording_estimate_spectra(correlation->recording);
    if (samples > 0 && !observation_check_length(observation, samples, error))
        return false;
    double result_bytes = (double)whole->channels * (double)xengine_baselines(whole) * 2 * sizeof(int64_t);
    if (result_bytes > (double)(session->result_limit_mib << 20))
        return FAIL(
            error, ERROR_INPUT,
            "%" PRId64 " inputs of %" PRId64 " channels make %s an integration, over the limit of %" PRId64
            " MiB; select fewer, or raise --max-result",
            whole->antennas, whole->channels, text_bytes(result_bytes).text, session->result_limit_mib);
    session->share = share_of(whole, observation->bins, ranks_self().rank, ranks_self().count);
    correlation->timeline =
        (struct timeline){.span = choose_span(session),
                          .values = 2 * session->share.channels * xengine_baselines(whole),
                          .result_bytes = xengine_output_bytes(whole)};
    correlation->stripes = session->share.stripes;
    if (observation->is_channelised) /* it has no queue of results, so every rank needs a part of each */
        correlation->stripes.spectra = round_up(
            min_i64(correlation->stripes.spectra, divide_up(correlation->timeline.span, ranks_self().count)),
            SEGMENT_SPECTRA);
    correlation->threads = share_threads();
    session->products.observation = &session->observation;
    session->products.shape.antennas = whole->antennas;
    session->products.shape.channels = whole->channels;
    session->products.shape.bits = whole->bits;
    return true;
}

static bool choose(struct session *session, struct choice_request request, struct choice *choice,
                   struct error *error)
{
    struct xengine_shape folded = decoder_folded_shape(session->decoder, 0);
    folded.spectra = correlation_batch_spectra(&session->correlation, session->decoder, false);
    request.is_resident = true;
    request.workload = &xengine_workload;
    request.shape = xengine_shape_values(&folded);
    if (!workload_complete_shape(&xengine_workload, &request.shape, &request.shape, error) ||
        !fixture_check_size(&xengine_workload, &request.shape, error) ||
        !choose_point(&request, choice, error))
        return false;
    values_set(&choice->point.shape, "spectra",
               correlation_batch_spectra(&session->correlation, session->decoder,
                                         choice->device.backend == BACKEND_CPU));
    return true;
}

/* The best layout depends on the device, so the choice is made again once that is known. Not every variant
 * takes every layout. */
static bool prepare_exact(struct session *session, struct choice_request request, struct error *error)
{
    const struct observation *observation = &session->observation;
    struct selection own =
        selection_part(&observation->channels, session->share.first_channel, session->share.channels);
    int64_t span = session->correlation.timeline.span, spectra = session->whole.spectra;
    struct decoder *decoder = session->decoder =
        decoder_create(&observation->description, &observation->inputs, &own, error);
    if (!decoder)
        return false;
    decoder_fold(decoder, spectra ? min_i64(span, spectra) : span);
    if (observation->inputs.count <= ENGINE_HOST_INPUTS_MAX &&
        choice_is_automatic(session->request.device_id) && choice_is_automatic(request.variant) &&
        request.params.count == 0)
        request.device_id = "cpu";
    if (!choose(session, request, &session->choice, error))
        return false;
    struct choice native;
    request.device_id = session->choice.device.id;
    if (decoder_keep_layout(decoder, &observation->description,
                            session->choice.device.backend == BACKEND_CPU) &&
        choose(session, request, &native, &(struct error){0}))
        session->choice = native;
    else
        decoder->shape.layout = LAYOUT_TIME_INPUT_CHANNEL;
    return true;
}

static bool prepare_channeliser(struct session *session, const struct choice_request *request,
                                struct error *error)
{
    struct channelisation *channelisation = &session->channelisation;
    if (!channelisation_open(channelisation, &session->correlation, &session->observation,
                             session->share.first_channel, session->share.channels, request, error))
        return false;
    session->choice = *channeliser_choice(channelisation->channeliser);
    if (ranks_self().count > 1 &&
        !(session->gains =
              allocate((size_t)(session->whole.antennas * session->whole.channels), sizeof(float), error)))
        return false;
    session->products.gains =
        session->gains ? session->gains : channeliser_gains(channelisation->channeliser);
    return true;
}

bool session_open(struct session *session, struct error *error)
{
    const struct description *its = &session->observation.description;
    struct choice_request request = session->request;
    char own_device[32];
    if (!session->observation.is_channelised && !decoder_takes(its))
        return FAIL(error, ERROR_INPUT,
                    "the recording has %s %d-bit samples%s, and exact sums need complex integers of 4 or 8 "
                    "bits; give --channelise C to make C channels of each",
                    its->is_real ? "real-valued" : "complex", its->bits,
                    its->encoding.code == CODE_SYMMETRIC ? " with no code for zero" : "");
    if (!divide_work(session, error) || (ranks_self().rank == 0 && !products_open(&session->products, error)))
        return false;
    if (choice_is_automatic(request.device_id) &&
        share_pick_device(request.variant, own_device, sizeof own_device))
        request.device_id = own_device;
    return session->observation.is_channelised ? prepare_channeliser(session, &request, error)
                                               : prepare_exact(session, request, error);
}

cJSON *session_line(const struct session *session, const char *kind)
{
    cJSON *line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "kind", kind);
    cJSON_AddStringToObject(line, "variant", session->choice.point.variant->name);
    cJSON_AddStringToObject(line, "device", session->choice.device.name);
    return line;
}

static bool gather_reports(struct session *session, struct error *error)
{
    cJSON *line = session_line(session, "rank");
    cJSON_AddStringToObject(line, "device_id", session->choice.device.id);
    cJSON_AddNumberToObject(line, "rank", ranks_self().rank);
    cJSON_AddNumberToObject(line, "ranks", ranks_self().count);
    cJSON_AddNumberToObject(
        line, "first_channel",
        (double)observation_channel_number(&session->observation, session->share.first_channel));
    cJSON_AddNumberToObject(line, "channels", (double)session->share.channels);
    cJSON_AddNumberToObject(line, "spectra", (double)session->correlation.spectra);
    json_add_figure(line, "seconds", session->correlation.seconds);
    session->rank_lines = cJSON_CreateArray();
    bool ok = gather_finish(line, session->rank_lines, error);
    cJSON_Delete(line);
    return ok;
}

bool session_run(struct session *session, struct error *error)
{
    struct correlation *correlation = &session->correlation;
    struct channelisation *channelisation =
        session->observation.is_channelised ? &session->channelisation : NULL;
    struct gather gather = {.whole = session->whole,
                            .bins = session->observation.bins,
                            .next = {&session->products, products_add},
                            .own_gains =
                                channelisation ? channeliser_gains(channelisation->channeliser) : NULL,
                            .gains = session->gains};
    correlation->timeline.sink = gather_sink(&gather);
    bool ok = (!correlation->is_live || live_watch_signals(error)) &&
              (channelisation ? channelisation_run(channelisation, error)
                              : correlation_run(correlation, session->decoder, &session->choice, error));
    free(gather.sums);
    return ok && (!ranks_are_launched() || gather_reports(session, error)) &&
           (!channelisation || channelisation_gather_clipping(channelisation, error)) &&
           (ranks_self().rank > 0 || products_commit(&session->products, error));
}

void session_close(struct session *session)
{
    cJSON_Delete(session->rank_lines);
    products_destroy(&session->products);
    channelisation_close(&session->channelisation);
    free(session->gains);
    free(session->decoder);
    free(session->observation.array.antennas);
    recording_close(session->correlation.recording);
}
