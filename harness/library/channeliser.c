#include "harness/library/channeliser.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/library/instrument.h"

enum { ROOM_BYTES = 8 << 20 };
static const int64_t SAMPLES_MAX = 1ll << 60;

struct channeliser {
    struct channeliser_settings settings; /* without its arrays */
    struct steerer steerer;
    struct backlog backlog;
    struct gain_setter setter;
    struct instrument instrument;
    int64_t frame_samples, room;

    /* In spectra. */
    int64_t next;     /* the first that is not yet summed or passed over */
    int64_t surveyed; /* the gains of those before it are settled */
    int64_t start;    /* of the integration */

    /* The sums on the device. Once they are whole they wait for the next block's copy to begin, to overlap
     * it. */
    struct integration summed;
    bool has_sums, is_whole;
    int64_t *sums, *valid;
    int64_t valid_in_all; /* spectra that are not yet in `valid` */
};

static bool check_settings(const struct channeliser_settings *settings, struct error *error)
{
    struct fengine_shape shape = settings->shape;
    shape.spectra = SEGMENT_SPECTRA;
    struct values given = fengine_shape_values(&shape), whole;
    struct footprint footprint;
    if (settings->integration_spectra < 0 || settings->integration_spectra > SAMPLES_MAX)
        return FAIL(error, ERROR_INPUT, "an integration cannot have %" PRId64 " spectra",
                    settings->integration_spectra);
    return workload_complete_shape(&fengine_workload, &given, &whole, error) &&
           fengine_workload.measure(&whole, &footprint, error);
}

static bool check_memory(const struct steerer *steerer, struct error *error)
{
    const struct fengine_shape *shape = &steerer->shape;
    double row_bytes = (double)steerer->rows * (double)fengine_row_sample_bits(shape) / 8;
    double delay_bytes = 5 * (double)steerer->spread * row_bytes;
    double block_bytes =
        8 * (double)((SEGMENT_SPECTRA + shape->taps) * fengine_frame_samples(shape)) * row_bytes +
        16 * (double)(fengine_streams(shape) * shape->channels) * (double)(shape->antennas + SEGMENT_SPECTRA);
    return delay_bytes + block_bytes <= (double)host_memory_bytes() / 2 ||
           FAIL(error, ERROR_INPUT, "the channeliser needs %s, over half of the host's memory; use %s",
                text_bytes(delay_bytes + block_bytes).text,
                delay_bytes > block_bytes ? "smaller delays" : "fewer channels or inputs");
}

static bool begin_stream(struct channeliser *channeliser, struct error *error)
{
    channeliser->next = channeliser->start = 0;
    channeliser->surveyed = channeliser->setter.unset_streams > 0 ? 0 : INT64_MAX;
    instrument_free_samples(&channeliser->instrument, INT64_MAX);
    return backlog_start(&channeliser->backlog, error);
}

/* The rings hold a block that waits for its last sample and its gains, the next put, and a block being
 * copied. */
static bool start_backlog(struct channeliser *channeliser, struct error *error)
{
    const struct steerer *steerer = &channeliser->steerer;
    const struct fengine_shape *block = &channeliser->instrument.shape;
    int64_t size = channeliser->frame_samples, bits = fengine_row_sample_bits(block);
    int64_t spectra = 2 * block->spectra + channeliser->setter.window.spectra + block->taps + SEGMENT_SPECTRA;
    channeliser->room =
        round_up(max_i64(block->spectra * size, 8 * (int64_t)ROOM_BYTES / steerer->rows / bits), 8);
    struct backlog *backlog = &channeliser->backlog;
    *backlog = (struct backlog){
        .rows = steerer->rows,
        .source_rows = steerer->source_rows,
        .sample_bits = bits,
        .is_float = block->sample_bits == FLOAT_BITS,
        .window = block->taps * size,
        .capacity = round_up(spectra * size + 2 * steerer->spread + channeliser->room + 16, 8)};
    backlog->rings =
        channeliser_allocate(channeliser, backlog_bytes(backlog, backlog->rows * backlog->capacity), error);
    return backlog->rings && begin_stream(channeliser, error);
}

static bool set_up(struct channeliser *channeliser, const struct channeliser_settings *settings,
                   struct error *error)
{
    struct xengine_shape output = fengine_output_shape(&settings->shape);
    channeliser->settings = *settings;
    channeliser->frame_samples = fengine_frame_samples(&settings->shape);
    int64_t run_spectra = settings->integration_spectra;
    if (settings->stripes.count > 1 && (run_spectra == 0 || settings->stripes.spectra < run_spectra))
        run_spectra = settings->stripes.spectra;
    return steerer_start(&channeliser->steerer, &settings->shape, settings->sources, settings->delays,
                         error) &&
           check_memory(&channeliser->steerer, error) &&
           gain_setter_start(&channeliser->setter, &channeliser->steerer, settings->gains, error) &&
           instrument_start(&channeliser->instrument, &channeliser->steerer, settings->device_id,
                            settings->db_path, run_spectra, error) &&
           instrument_set_gains(&channeliser->instrument, channeliser->setter.gains, error) &&
           start_backlog(channeliser, error) &&
           (channeliser->sums = channeliser_allocate(channeliser, xengine_output_bytes(&output), error)) &&
           (channeliser->valid = allocate((size_t)xengine_baselines(&output), sizeof(int64_t), error));
}

struct channeliser *channeliser_create(const struct channeliser_settings *settings, struct error *error)
{
    struct channeliser *channeliser =
        check_settings(settings, error) ? allocate(1, sizeof *channeliser, error) : NULL;
    if (channeliser && set_up(channeliser, settings, error))
        return channeliser;
    channeliser_destroy(channeliser);
    return NULL;
}

void channeliser_destroy(struct channeliser *channeliser)
{
    if (!channeliser)
        return;
    instrument_release(&channeliser->instrument);
    gain_setter_release(&channeliser->setter);
    backlog_release(&channeliser->backlog);
    steerer_release(&channeliser->steerer);
    free(channeliser->valid);
    free(channeliser);
}

void *channeliser_allocate(struct channeliser *channeliser, int64_t size_bytes, struct error *error)
{
    return accumulator_allocate(channeliser->instrument.accumulator, size_bytes, error);
}

/* Hands the sums on the device to the sink, if they are a whole integration. */
static bool deliver(struct channeliser *channeliser, struct error *error)
{
    const struct fengine_shape *shape = &channeliser->instrument.shape;
    if (!channeliser->is_whole)
        return true;
    channeliser->is_whole = channeliser->has_sums = false;
    if (!instrument_read(&channeliser->instrument, channeliser->sums, error))
        return false;
    int64_t *valid = channeliser->valid, total = 0, baseline = 0;
    for (int64_t i = 0; i < shape->antennas; i++) {
        for (int64_t j = i; j < shape->antennas; j++)
            valid[baseline++] += channeliser->valid_in_all;
        int64_t own = valid[baseline - (shape->antennas - i)];
        channeliser->instrument.clipping[i].rounded += own * shape->bands * shape->channels;
        total += own;
    }
    channeliser->summed.sums = channeliser->sums;
    channeliser->summed.valid = valid;
    bool ok =
        total == 0 || channeliser->settings.sink(channeliser->settings.context, &channeliser->summed, error);
    memset(valid, 0, (size_t)baseline * sizeof *valid);
    channeliser->valid_in_all = 0;
    return ok;
}

static void count_valid(struct channeliser *channeliser, const uint32_t *lost)
{
    int64_t inputs = channeliser->instrument.shape.antennas,
            segments = fengine_segments(&channeliser->instrument.shape);
    for (const uint32_t *masks = lost; masks < lost + segments; masks++) {
        int64_t alike = 1, *valid = channeliser->valid;
        while (alike < inputs && masks[alike * segments] == masks[0])
            alike++;
        if (alike == inputs)
            channeliser->valid_in_all += __builtin_popcount(~masks[0]);
        for (int64_t i = 0; alike < inputs && i < inputs; i++)
            for (int64_t j = i; j < inputs; j++)
                *valid++ += __builtin_popcount(~(masks[i * segments] | masks[j * segments]));
    }
}

static bool sum_block(struct channeliser *channeliser, int64_t end, struct error *error)
{
    struct instrument *instrument = &channeliser->instrument;
    instrument_fill(instrument, &channeliser->steerer, &channeliser->backlog,
                    (struct interval){channeliser->next, end});
    if (!deliver(channeliser, error) || !instrument_run(instrument, error))
        return false;
    count_valid(channeliser, instrument->slot->lost);
    channeliser->has_sums = true;
    return true;
}

static void end_integration(struct channeliser *channeliser, int64_t end)
{
    if (channeliser->has_sums && !channeliser->is_whole) {
        channeliser->summed =
            (struct integration){.first_spectrum = channeliser->start, .spectra = end - channeliser->start};
        channeliser->is_whole = true;
    }
    channeliser->start = end;
}

/* Goes on to a spectrum, past the ends of any integrations before it. */
static void move_to(struct channeliser *channeliser, int64_t next)
{
    int64_t length = channeliser->settings.integration_spectra;
    channeliser->next = next;
    if (length == 0 || next < channeliser->start + length)
        return;
    end_integration(channeliser, channeliser->start + length);
    channeliser->start = next - (next - channeliser->start) % length;
}

/* The first sample that a spectrum and those after it use. */
static int64_t first_sample_of(const struct channeliser *channeliser, int64_t spectrum)
{
    int64_t sample = spectrum * channeliser->frame_samples;
    return sample - steerer_reach(&channeliser->steerer, sample).behind;
}

/* The spectra whose samples are all given or lost. */
static int64_t ready_spectra(const struct channeliser *channeliser)
{
    int64_t end = channeliser->backlog.end;
    return max_i64(0, (end - steerer_reach(&channeliser->steerer, end).ahead) / channeliser->frame_samples -
                          channeliser->settings.shape.taps + 1);
}

/* What there is to do: the spectra before `ready`, even in a part of a block if it `is_urgent`. All samples
 * from `gap_sample` on are lost. */
struct work {
    int64_t ready;
    bool is_urgent;
    int64_t gap_sample;
};

static bool settle_gains(struct channeliser *channeliser, struct work work, struct error *error)
{
    struct gain_setter *setter = &channeliser->setter;
    bool is_changed = false;
    while (channeliser->surveyed < work.ready) {
        int64_t first = channeliser->surveyed, length = setter->window.spectra;
        if (first_sample_of(channeliser, first) >= work.gap_sample) {
            channeliser->surveyed = work.ready / length * length;
            break;
        }
        if (first + length <= work.ready || work.is_urgent)
            is_changed |= gain_setter_survey(setter, &channeliser->steerer, &channeliser->backlog,
                                             (struct interval){first, min_i64(first + length, work.ready)});
        if (setter->unset_streams > 0 && first + length > work.ready)
            break;
        channeliser->surveyed = setter->unset_streams > 0 ? first + length : INT64_MAX;
    }
    return !is_changed || instrument_set_gains(&channeliser->instrument, setter->gains, error);
}

/* Where the block from the next spectrum on ends, after any stripes of others. */
static int64_t end_of_block(struct channeliser *channeliser)
{
    struct stripes stripes = channeliser->settings.stripes;
    int64_t end = INT64_MAX, length = channeliser->settings.integration_spectra;
    if (stripes.count > 1) {
        int64_t stripe = channeliser->next / stripes.spectra;
        stripe += (stripes.index + stripes.count - stripe % stripes.count) % stripes.count;
        move_to(channeliser, max_i64(channeliser->next, stripe * stripes.spectra));
        end = (stripe + 1) * stripes.spectra;
    }
    if (length > 0)
        end = min_i64(end, channeliser->start + length);
    return min_i64(end, channeliser->next / SEGMENT_SPECTRA * SEGMENT_SPECTRA +
                            channeliser->instrument.shape.spectra);
}

static int64_t first_needed_sample(const struct channeliser *channeliser)
{
    return first_sample_of(channeliser, min_i64(channeliser->next, channeliser->surveyed)) & ~(int64_t)7;
}

static bool do_work(struct channeliser *channeliser, struct work work, struct error *error)
{
    if (!settle_gains(channeliser, work, error))
        return false;
    int64_t ready = work.is_urgent ? work.ready : min_i64(work.ready, channeliser->surveyed);
    for (int64_t end; end = end_of_block(channeliser), channeliser->next < ready; move_to(channeliser, end)) {
        if (first_sample_of(channeliser, channeliser->next) >= work.gap_sample)
            end = ready;
        else if (end > ready && !work.is_urgent)
            break;
        else if (!sum_block(channeliser, end = min_i64(end, ready), error))
            return false;
    }
    if (work.is_urgent && channeliser->start < ready)
        end_integration(channeliser, ready);
    backlog_forget(&channeliser->backlog, first_needed_sample(channeliser));
    return deliver(channeliser, error);
}

/* After new samples or losses. */
static bool advance(struct channeliser *channeliser, int64_t gap_sample, struct error *error)
{
    return do_work(channeliser, (struct work){ready_spectra(channeliser), false, gap_sample}, error);
}

static bool check_span(const struct channeliser *channeliser, int64_t first_sample, int64_t samples,
                       struct error *error)
{
    if (first_sample < channeliser->backlog.end || samples < 0 || samples > SAMPLES_MAX - first_sample)
        return FAIL(error, ERROR_INPUT,
                    "%" PRId64 " samples from sample %" PRId64 " on cannot follow the %" PRId64 " so far",
                    samples, first_sample, channeliser->backlog.end);
    struct reach reach = steerer_reach(&channeliser->steerer, first_sample + samples);
    return reach.behind + reach.ahead <= channeliser->steerer.spread ||
           FAIL(error, ERROR_INPUT,
                "by sample %" PRId64 " the delays drift over %" PRId64
                " samples apart; correlate the stream in parts",
                first_sample + samples, channeliser->steerer.spread);
}

static bool lose_until(struct channeliser *channeliser, int64_t end_sample, struct error *error)
{
    int64_t gap_sample = channeliser->backlog.end;
    return end_sample == gap_sample || (backlog_lose(&channeliser->backlog, end_sample, error) &&
                                        advance(channeliser, gap_sample, error));
}

bool channeliser_put(struct channeliser *channeliser, int64_t first_sample, int64_t end_sample,
                     const struct voltages *pieces, size_t piece_count, struct error *error)
{
    if (!check_span(channeliser, first_sample, end_sample - first_sample, error))
        return false;
    if (piece_count == 0)
        return lose_until(channeliser, end_sample, error);
    if (end_sample - first_sample > channeliser->room)
        return FAIL(error, ERROR_INPUT, "the channeliser has room for %" PRId64 " samples at a time",
                    channeliser->room);
    if (!lose_until(channeliser, first_sample, error))
        return false;
    instrument_free_samples(&channeliser->instrument, end_sample - channeliser->backlog.capacity + 8);
    return backlog_put(&channeliser->backlog, end_sample, pieces, piece_count, error) &&
           advance(channeliser, INT64_MAX, error);
}

/* The device copies from where the samples lie, and only what is left over goes to the rings. */
static bool push_in_place(struct channeliser *channeliser, const void *data, int64_t row_stride_bytes,
                          int64_t samples, struct error *error)
{
    bool ok = backlog_borrow(&channeliser->backlog, data, row_stride_bytes, samples, error) &&
              advance(channeliser, INT64_MAX, error);
    instrument_free_samples(&channeliser->instrument, INT64_MAX);
    backlog_keep(&channeliser->backlog, ok ? first_needed_sample(channeliser) : INT64_MAX);
    return ok;
}

bool channeliser_check_push(const struct channeliser *channeliser, int64_t samples, struct error *error)
{
    const struct backlog *backlog = &channeliser->backlog;
    return check_span(channeliser, backlog->end, samples, error) &&
           (backlog->end % 8 * backlog->sample_bits % 8 == 0 || samples == 0 ||
            FAIL(error, ERROR_INPUT, "the samples so far end within a byte, so no more can follow"));
}

bool channeliser_push(struct channeliser *channeliser, const void *data, int64_t row_stride_bytes,
                      int64_t samples, struct error *error)
{
    struct backlog *backlog = &channeliser->backlog;
    if (!channeliser_check_push(channeliser, samples, error))
        return false;
    if (!data)
        return lose_until(channeliser, backlog->end + samples, error);
    bool is_cuda = device_describe(channeliser->instrument.device)->backend == BACKEND_CUDA;
    if (samples > channeliser->room && (!is_cuda || device_locate(data).kind == PLACE_PINNED))
        return push_in_place(channeliser, data, row_stride_bytes, samples, error);
    for (int64_t at = 0; at < samples; at += channeliser->room) {
        int64_t first = backlog->end, count = min_i64(channeliser->room, samples - at);
        instrument_free_samples(&channeliser->instrument, first + count - backlog->capacity + 8);
        bool ok = backlog_borrow(backlog, (const char *)data + backlog_bytes(backlog, at), row_stride_bytes,
                                 count, error);
        backlog_keep(backlog, first);
        if (!ok || !advance(channeliser, INT64_MAX, error))
            return false;
    }
    return true;
}

bool channeliser_flush(struct channeliser *channeliser, bool is_last, struct error *error)
{
    struct backlog *backlog = &channeliser->backlog;
    if (!is_last)
        return do_work(channeliser, (struct work){ready_spectra(channeliser), true, INT64_MAX}, error);
    int64_t spectra =
        max_i64(0, backlog->end / channeliser->frame_samples - channeliser->settings.shape.taps + 1);
    return backlog_lose(backlog, 2 * SAMPLES_MAX, error) &&
           do_work(channeliser, (struct work){spectra, true, INT64_MAX}, error) &&
           begin_stream(channeliser, error);
}

int64_t channeliser_room(const struct channeliser *channeliser)
{
    return channeliser->room;
}

int64_t channeliser_wanted(const struct channeliser *channeliser)
{
    return max_i64(0, first_needed_sample(channeliser));
}

const float *channeliser_gains(const struct channeliser *channeliser)
{
    return channeliser->setter.gains;
}

const struct clipping *channeliser_clipping(const struct channeliser *channeliser)
{
    return channeliser->instrument.clipping;
}

const char *channeliser_describe(const struct channeliser *channeliser)
{
    return channeliser->instrument.description;
}

const struct choice *channeliser_choice(const struct channeliser *channeliser)
{
    return &channeliser->instrument.choice;
}
