#include "harness/apps/correlate/channelisation.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "harness/apps/correlate/gain_table.h"
#include "harness/base/clock.h"

/* The samples by which rounding and drift may lengthen a delay. */
enum { DELAY_SLACK = 8 };

/* Unless the user names the coding, VDIF's wider samples are symmetric, as DiFX and baseband have them. */
static enum coding coding_of(const struct description *its)
{
    bool is_symmetric = its->encoding.code == CODE_SYMMETRIC ||
                        (its->encoding.code == CODE_OFFSET && its->bits >= 8 && !its->is_code_named);
    return is_symmetric ? CODING_CENTRED : its->encoding.code == CODE_OFFSET ? CODING_OFFSET : CODING_SIGNED;
}

static int64_t stream_of(const struct description *its, int64_t input, int64_t channel)
{
    return (input / its->members * its->channels + channel) * its->members + input % its->members;
}

/* Within a band the channeliser delays the samples. From band to band the delay is a phase. */
static struct delay_model model_in_band(struct delay_model model, double origin_turns)
{
    model.phase -= origin_turns * model.delay;
    model.phase_rate -= origin_turns * model.delay_rate;
    return model;
}

static bool release_held(struct channelisation *channelisation, int64_t all_spectra, struct error *error)
{
    struct integration held = channelisation->held;
    held.spectra = min_i64(held.spectra, all_spectra - held.first_spectrum);
    channelisation->held.sums = NULL;
    return !held.sums || timeline_add(&channelisation->correlation->timeline, &held, error);
}

/* A rank that shares time has its part of an integration before it knows whether the recording lasts to the
 * end of it. So it holds each one back until the next. */
static bool hold(struct channelisation *channelisation, const struct integration *integration,
                 struct error *error)
{
    size_t values = (size_t)channelisation->correlation->timeline.values;
    size_t baselines =
        (size_t)xengine_baselines(&(struct xengine_shape){.antennas = channelisation->shape.antennas});
    if (!release_held(channelisation, INT64_MAX, error) ||
        (!channelisation->held_values &&
         !(channelisation->held_values = allocate(values + baselines, sizeof(int64_t), error))))
        return false;
    channelisation->held = *integration;
    channelisation->held.sums =
        memcpy(channelisation->held_values, integration->sums, values * sizeof(int64_t));
    channelisation->held.valid =
        memcpy(channelisation->held_values + values, integration->valid, baselines * sizeof(int64_t));
    return true;
}

static bool take(void *context, const struct integration *integration, struct error *error)
{
    struct channelisation *channelisation = context;
    struct correlation *correlation = channelisation->correlation;
    correlation->spectra += integration->valid[0];
    return correlation->stripes.count > 1 ? hold(channelisation, integration, error)
                                          : timeline_add(&correlation->timeline, integration, error);
}

bool channelisation_open(struct channelisation *channelisation, struct correlation *correlation,
                         const struct observation *observation, int64_t first_channel, int64_t channels,
                         const struct choice_request *request, struct error *error)
{
    const struct description *its = &observation->description;
    int64_t inputs = observation->inputs.count, bands = channels / observation->bins,
            first_band = first_channel / observation->bins;
    if (its->interleave == 0)
        return FAIL(
            error, ERROR_INPUT,
            "the stacked files have their samples in different orders, and the channeliser needs one");
    if (!choice_is_automatic(request->variant) || request->params.count > 0)
        return FAIL(error, ERROR_INPUT,
                    "the channeliser takes its variants from the log; leave out --variant and --set");
    channelisation->correlation = correlation;
    channelisation->observation = observation;
    channelisation->shape =
        (struct fengine_shape){.antennas = inputs,
                               .bands = bands,
                               .channels = observation->bins,
                               .taps = observation->taps,
                               .bits = channelisation->bits,
                               .sample_bits = its->bits,
                               .is_complex = !its->is_real,
                               .is_high_first = its->bits == 4 && its->encoding.real_nibble == NIBBLE_HIGH,
                               .coding = coding_of(its),
                               .interleave = its->interleave};
    int64_t *sources = allocate((size_t)(inputs * bands), sizeof *sources, error);
    struct delay_model *delays = allocate((size_t)(inputs * bands), sizeof *delays, error);
    float *gains = channelisation->gains
                       ? gain_table_read(channelisation->gains, inputs, observation_channels(observation),
                                         (struct range){first_channel, channels}, error)
                       : NULL;
    bool ok = sources && delays && (gains || !channelisation->gains);
    for (int64_t at = 0; ok && at < inputs * bands; at++) {
        int64_t input = at / bands, band = first_band + at % bands;
        sources[at] = stream_of(its, selection_at(&observation->inputs, input),
                                selection_at(&observation->channels, band));
        if (channelisation->delays)
            delays[at] =
                model_in_band(channelisation->delays[input], observation_band_origin(observation, band));
    }
    struct channeliser_settings settings = {
        .shape = channelisation->shape,
        .device_id = request->device_id,
        .db_path = request->db_path,
        .sources = sources,
        .delays = channelisation->delays ? delays : NULL,
        .gains = gains,
        .integration_spectra = correlation->timeline.span == SPAN_OF_ALL ? 0 : correlation->timeline.span,
        .stripes = correlation->stripes,
        .sink = take,
        .context = channelisation};
    omp_set_num_threads(correlation->threads);
    channelisation->channeliser = ok ? channeliser_create(&settings, error) : NULL;
    free(sources);
    free(delays);
    free(gains);
    return channelisation->channeliser != NULL;
}

/* Adds one row of a piece, frame by frame. */
static bool add_row(struct channelisation *channelisation, const struct piece *piece, int64_t first_sample,
                    int64_t row, const uint8_t *data, struct error *error)
{
    int64_t bits = fengine_row_sample_bits(&channelisation->shape),
            frame_samples = piece->frame_spectra ? piece->frame_spectra : INT64_MAX;
    for (int64_t done = 0, samples; done < piece->spectra; done += samples) {
        int64_t frame = (piece->skipped_spectra + done) / frame_samples,
                within = (piece->skipped_spectra + done) % frame_samples;
        samples = min_i64(piece->spectra - done, frame_samples - within);
        if (within * bits % 8 != 0 || (first_sample + done) % 8 * bits % 8 != 0)
            return FAIL(
                error, ERROR_INPUT,
                "the time stamps put a sample's byte out of step with the others; check --sample-rate");
        if (channelisation->row_count == channelisation->row_capacity &&
            !grow(&channelisation->rows, channelisation->row_capacity++, sizeof *channelisation->rows, error))
            return false;
        channelisation->rows[channelisation->row_count++] = (struct voltages){
            row, first_sample + done, samples, data + frame * piece->frame_stride + within * bits / 8};
    }
    return true;
}

/* A row begins at each stream whose number is a multiple of the interleave. */
static bool put_batch(struct channelisation *channelisation, const struct batch *batch, struct error *error)
{
    const struct description *its = &channelisation->observation->description;
    channelisation->row_count = 0;
    for (const struct piece *piece = batch->pieces; piece < batch->pieces + batch->piece_count; piece++) {
        int64_t first = stream_of(its, piece->first_input, 0), group_streams = its->channels * its->members;
        for (int64_t at = round_up(first, its->interleave) - first; at < piece->groups * group_streams;
             at += its->interleave)
            if (!add_row(channelisation, piece, batch->first_spectrum + piece->spectrum,
                         (first + at) / its->interleave,
                         piece->data + at / group_streams * piece->group_stride +
                             at % group_streams / its->members * piece->channel_stride,
                         error))
                return false;
    }
    return channeliser_put(channelisation->channeliser, batch->first_spectrum,
                           batch->first_spectrum + batch->spectra, channelisation->rows,
                           channelisation->row_count, error);
}

/* A live batch ends with the samples that finish an integration, so as not to wait for later ones. */
static int64_t end_of_batch(const struct channelisation *channelisation, int64_t first)
{
    const struct observation *observation = channelisation->observation;
    int64_t room = channeliser_room(channelisation->channeliser),
            size = observation_frame_samples(observation), ahead = 0;
    if (!channelisation->correlation->is_live)
        return first + room;
    for (int64_t i = 0; channelisation->delays && i < observation->inputs.count; i++)
        ahead = max_i64(ahead, DELAY_SLACK + (int64_t)(channelisation->delays[i].delay +
                                                       channelisation->delays[i].delay_rate * (double)first));
    int64_t span = channelisation->correlation->timeline.span,
            done = observation_spectra(observation, first - ahead);
    int64_t spectra = min_i64(span - done % span, room);
    return first +
           min_i64(room, round_up((done + spectra + observation->taps - 1) * size + ahead - first, 8));
}

static bool feed(struct channelisation *channelisation, struct batch *batch, struct error *error)
{
    struct correlation *correlation = channelisation->correlation;
    int64_t first, size = observation_frame_samples(channelisation->observation);
    while (recording_peek(correlation->recording, &first, error)) {
        if (first == RECORDING_END)
            return true;
        int64_t wanted = channeliser_wanted(channelisation->channeliser),
                end = first < wanted ? wanted : end_of_batch(channelisation, first);
        bool ok = timeline_see(&correlation->timeline, first / size, end / size, error) &&
                  recording_take(correlation->recording, end, first < wanted ? NULL : batch, error) &&
                  (first < wanted || put_batch(channelisation, batch, error));
        batch_release(batch);
        if (!ok)
            break;
        correlation_show_progress(correlation, recording_tally(correlation->recording));
    }
    return false;
}

bool channelisation_run(struct channelisation *channelisation, struct error *error)
{
    struct correlation *correlation = channelisation->correlation;
    const struct observation *observation = channelisation->observation;
    struct batch batch = {0};
    double start_ms = clock_now_ms();
    bool ok = feed(channelisation, &batch, error);
    batch_destroy(&batch);
    int64_t samples = recording_tally(correlation->recording).spectra,
            spectra = observation_spectra(observation, samples);
    ok = ok && (correlation->is_live || observation_check_length(observation, samples, error)) &&
         channeliser_put(channelisation->channeliser, samples, samples, NULL, 0, error) &&
         channeliser_flush(channelisation->channeliser, true, error) &&
         release_held(channelisation, spectra, error) &&
         timeline_finish(&correlation->timeline, spectra, error);
    correlation->seconds = (clock_now_ms() - start_ms) / 1000;
    return ok;
}

bool channelisation_gather_clipping(struct channelisation *channelisation, struct error *error)
{
    size_t inputs = (size_t)channelisation->shape.antennas;
    struct clipping *clipping = allocate(inputs, sizeof *clipping, error);
    bool ok = clipping && share_sum(memcpy(clipping, channeliser_clipping(channelisation->channeliser),
                                           inputs * sizeof *clipping),
                                    2 * (int64_t)inputs, error);
    channelisation->clipping = clipping;
    return ok;
}

void channelisation_close(struct channelisation *channelisation)
{
    channeliser_destroy(channelisation->channeliser);
    free(channelisation->delays);
    free(channelisation->clipping);
    free(channelisation->rows);
    free(channelisation->held_values);
}
