/* VDIF. Each thread is one input, in ascending order of id. Frames wait in a window, and leave it a time step
 * at a time. A step need not wait if it is whole and directly follows the one before; so a flawless stretch
 * empties the window, and is then checked and handed out in long runs. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/recording/calendar.h"
#include "harness/recording/vdif_search.h"
#include "harness/recording/vdif_window.h"

static const int64_t WINDOW_LIMIT_BYTES = 4ll << 30, RUN_BYTES = 1 << 20;
enum { PREFETCHED_FRAMES = 16, LIVE_WAIT_MS = 500 };

struct vdif {
    struct vdif_search search;
    struct window window;
    int64_t frame_spectra;
    int epoch;
    int64_t epoch_second;
    bool has_mixed_headers;

    int leaving;           /* the frames of a run of steps that ends at window.left_time */
    int64_t leaving_steps; /* its length */
    int64_t whole_since;   /* from this time to its end, no frame was missing */

    bool is_listed[VDIF_THREADS];
    int source_mask;         /* it hides the station, unless stations share a thread */
    int sources[INPUTS_MAX]; /* of the inputs, ascending */
};

static int compare_sources(const void *first, const void *second)
{
    return *(const int *)first - *(const int *)second;
}

/* Or -1. */
static int32_t input_of(const struct reader *reader, int source)
{
    const struct vdif *vdif = reader->state;
    const int *found =
        bsearch(&source, vdif->sources, (size_t)reader->description.inputs, sizeof source, compare_sources);
    return found ? (int32_t)(found - vdif->sources) : -1;
}

static bool read_frame(struct reader *reader, struct error *error)
{
    struct vdif *vdif = reader->state;
    struct vdif_header header;
    const uint8_t *payload;
    if (!vdif_search_next(&vdif->search, reader, &header, &payload, error))
        return false;
    if (!payload || !vdif->is_listed[header.thread])
        return true;
    if (reader->stream.size_bytes > PREFETCHED_FRAMES * vdif_search_stride(&vdif->search))
        __builtin_prefetch(reader->stream.data + PREFETCHED_FRAMES * vdif_search_stride(&vdif->search));
    if (header.epoch != vdif->epoch)
        vdif->epoch_second = calendar_vdif_epoch(vdif->epoch = header.epoch);
    int64_t time = (vdif->epoch_second + header.second) << VDIF_FRAME_BITS | header.frame;
    int source = (header.station * VDIF_THREADS + header.thread) & vdif->source_mask;
    bool is_unknown = reader->description.inputs && input_of(reader, source) < 0, is_repeated;
    if (is_unknown && !reader->options->threads.count)
        reader->faults.late_thread = header.thread + 1;
    if (is_unknown || time <= vdif->window.left_time) {
        reader->faults.counts[!is_unknown && time >= vdif->whole_since ? FAULT_REPEATED : FAULT_LATE]++;
        return true;
    }
    if (!window_add(&vdif->window, time, (struct frame){reader->stream.chunk, payload, source, NO_FRAME},
                    &is_repeated, error))
        return false;
    reader->faults.counts[FAULT_REPEATED] += is_repeated;
    vdif->has_mixed_headers |= header.header_bytes != vdif->search.model.header_bytes;
    if (header.bits == 8 && !reader->options->encoding.code)
        levels_sample(&reader->faults.levels, payload, header.payload_bytes);
    return true;
}

static bool is_due(const struct reader *reader)
{
    struct window *window = &((struct vdif *)reader->state)->window;
    return window->step_count > 0 && window_step(window, 0)->time == window->left_time + 1 &&
           window_step(window, 0)->frame_count == reader->description.inputs;
}

static bool wants_frame(struct reader *reader)
{
    struct vdif *vdif = reader->state;
    struct window *window = &vdif->window;
    if (vdif->search.is_at_end || window->step_count == 0)
        return !vdif->search.is_at_end;
    return !is_due(reader) && window->step_count <= VDIF_WINDOW_STEPS &&
           reader->stream.held_bytes <= WINDOW_LIMIT_BYTES &&
           stream_await(&reader->stream, vdif_search_stride(&vdif->search),
                        window_step(window, 0)->arrival_ms + LIVE_WAIT_MS);
}

/* Reads until the earliest step may leave, or to the end. */
static bool fill_window(struct reader *reader, struct error *error)
{
    struct window *window = &((struct vdif *)reader->state)->window;
    for (;;) {
        while (wants_frame(reader))
            if (!read_frame(reader, error))
                return false;
        size_t last = window->step_count - 1;
        bool is_stale = window->step_count > 0 && window_step(window, last)->overtaken >= VDIF_WINDOW_STEPS &&
                        window_is_stray(window, last);
        if (!is_stale && (window->step_count == 0 || !window_is_stray(window, 0)))
            return true;
        reader->faults.counts[FAULT_STRAY] += window_drop(window, is_stale);
    }
}

static void add_source(struct reader *reader, int source)
{
    struct vdif *vdif = reader->state;
    int64_t place = reader->description.inputs;
    if (place == INPUTS_MAX || input_of(reader, source) >= 0)
        return;
    for (; place > 0 && vdif->sources[place - 1] > source; place--)
        vdif->sources[place] = vdif->sources[place - 1];
    vdif->sources[place] = source;
    reader->description.inputs++;
}

/* The inputs are the threads of the first window, or those that are listed. */
static void find_inputs(struct reader *reader)
{
    struct vdif *vdif = reader->state;
    struct window *window = &vdif->window;
    const struct selection *listed = &reader->options->threads;
    vdif->source_mask = window->has_stations ? vdif->source_mask : VDIF_THREADS - 1;
    for (size_t place = 0; place < window->step_count; place++)
        for (int at = window_step(window, place)->frames; at != NO_FRAME; at = window->frames[at].next) {
            int source = window->frames[at].source &= vdif->source_mask;
            if (window_is_stray(window, place) || input_of(reader, source) >= 0)
                continue;
            add_source(reader, source);
            for (int64_t i = 0; i < listed->count; i++)
                add_source(reader, source - source % VDIF_THREADS + (int)selection_at(listed, i));
        }
    if (reader->description.inputs == 0)
        add_source(reader, 0);
}

/* Where the frame numbers of a whole second contradict the stated rate, they are believed. */
static void check_rate(struct reader *reader)
{
    struct vdif *vdif = reader->state;
    struct window *window = &vdif->window;
    double *rate_hz = &reader->description.sample_rate_hz;
    for (size_t place = 1; *rate_hz > 0 && place + 1 < window->step_count; place++) {
        int64_t time = window_step(window, place)->time, next = window_step(window, place + 1)->time;
        double counted_hz = (double)((time_frame(time) + 1) * vdif->frame_spectra);
        if (next == (time_second(time) + 1) << VDIF_FRAME_BITS &&
            window_step(window, place - 1)->time == time - 1 && counted_hz > *rate_hz) {
            reader->faults.stated_rate_hz = (double)vdif->search.sample_rate_hz;
            *rate_hz = reader->faults.counted_rate_hz = counted_hz;
        }
    }
}

static bool open_vdif(struct reader *reader, struct error *error)
{
    struct vdif *vdif = reader->state;
    const struct vdif_header *model = &vdif->search.model;
    const struct selection *listed = &reader->options->threads;
    vdif->epoch = vdif->source_mask = -1;
    vdif->leaving = vdif->window.spare = NO_FRAME;
    memset(vdif->is_listed, !listed->count, sizeof vdif->is_listed);
    for (int64_t i = 0; i < listed->count; i++)
        vdif->is_listed[selection_at(listed, i)] = true;
    if (!vdif_search_open(&vdif->search, reader, error))
        return false;
    vdif->frame_spectra = vdif_frame_spectra(model);
    int64_t rate_hz = vdif->search.sample_rate_hz % vdif->frame_spectra ? 0 : vdif->search.sample_rate_hz;
    vdif->window.second_frames = min_i64(rate_hz / vdif->frame_spectra, 1 << VDIF_FRAME_BITS);
    if (!fill_window(reader, error))
        return false;
    if (!listed->count)
        reader->faults.counts[FAULT_STRAY] += window_drop_stray_threads(&vdif->window);
    reader->is_empty = vdif->window.step_count == 0;
    int64_t time = reader->is_empty
                       ? (calendar_vdif_epoch(model->epoch) + model->second) << VDIF_FRAME_BITS | model->frame
                       : window_step(&vdif->window, 0)->time;
    reader->description = (struct description){
        .channels = model->channels,
        .bits = model->bits,
        .is_real = !model->is_complex,
        .encoding = {CODE_OFFSET, NIBBLE_LOW},
        .members = 1,
        .interleave = model->channels,
        .sample_rate_hz = (double)rate_hz,
        .has_start = true,
        .start = {calendar_drop_leaps(time_second(time)), 0, time_frame(time) * vdif->frame_spectra},
        .counter = time_frame(time)};
    find_inputs(reader);
    if (reader->options->sample_rate_hz == 0)
        check_rate(reader);
    return reader_check_shape(reader, &reader->description, error) &&
           (!reader->is_empty ||
            reader_decline(reader, error, "it has no whole, valid VDIF frame%s",
                           listed->count ? " of those threads; see --threads" : "; it is cut short"));
}

static int64_t count_step_bytes(const struct reader *reader)
{
    return reader->description.inputs * vdif_search_stride(&((const struct vdif *)reader->state)->search);
}

/* True if the leaving frames are the last that were read, with nothing between them. */
static bool has_just_read(const struct reader *reader)
{
    const struct vdif *vdif = reader->state;
    const struct frame *frames = vdif->window.frames;
    int64_t stride = vdif_search_stride(&vdif->search);
    int64_t distance = count_step_bytes(reader) - stride + vdif->search.model.payload_bytes;
    for (int at = vdif->leaving; at != NO_FRAME; at = frames[at].next, distance -= stride)
        if (frames[at].chunk != reader->stream.chunk || reader->stream.data - frames[at].payload != distance)
            return false;
    return !vdif->has_mixed_headers;
}

/* Moves past the steps whose headers are those of the step just read, but for a frame number that counts up.
 * Only a header after the last of them shows that it is whole. */
static int64_t skip_like_steps(struct reader *reader)
{
    const struct vdif *vdif = reader->state;
    struct stream *stream = &reader->stream;
    int64_t stride = vdif_search_stride(&vdif->search), step_bytes = count_step_bytes(reader);
    int64_t numbers_left = (1 << VDIF_FRAME_BITS) - 1 - time_frame(vdif->window.left_time);
    int64_t most = min_i64(min_i64(stream->size_bytes, RUN_BYTES) / max_i64(step_bytes, 1), numbers_left),
            steps = 0;
    const uint8_t *model = stream->data - step_bytes;
    for (bool is_like_model = true; is_like_model && steps < most; steps += is_like_model)
        for (int64_t at = vdif->search.prefix_bytes; at < step_bytes; at += stride) {
            const uint8_t *header = stream->data + steps * step_bytes + at;
            uint64_t expected[2], found[2]; /* little-endian: the frame number starts at bit 32 */
            memcpy(expected, model + at, sizeof expected);
            memcpy(found, header, sizeof found);
            __builtin_prefetch(header + PREFETCHED_FRAMES * stride);
            is_like_model &=
                found[0] == expected[0] + ((uint64_t)(steps + 1) << 32) && found[1] == expected[1];
        }
    steps -= steps > 0 && !vdif_search_sees_header(&vdif->search, stream, steps * step_bytes);
    stream_skip(stream, steps * step_bytes);
    return steps;
}

static void start_leaving(struct reader *reader)
{
    struct vdif *vdif = reader->state;
    struct window *window = &vdif->window;
    bool was_due = is_due(reader);
    int64_t absent = reader->description.inputs - window_step(window, 0)->frame_count;
    reader->faults.counts[FAULT_ABSENT] += max_i64(absent, 0);
    vdif->leaving = window_leave(window);
    if (!was_due)
        vdif->whole_since = window->left_time + (absent > 0);
    vdif->leaving_steps =
        1 + (was_due && window->step_count == 0 && has_just_read(reader) ? skip_like_steps(reader) : 0);
    window->left_time += vdif->leaving_steps - 1;
    window->second_frames = max_i64(window->second_frames, time_frame(window->left_time) + 1);
}

static bool next_vdif(struct reader *reader, struct piece *piece, struct error *error)
{
    struct vdif *vdif = reader->state;
    struct frame frame;
    int32_t input = -1;
    while (input < 0) {
        if (vdif->leaving == NO_FRAME) {
            if (!fill_window(reader, error))
                return false;
            piece->spectra = 0;
            if (vdif->window.step_count == 0)
                return true;
            start_leaving(reader);
        }
        frame = window_take(&vdif->window, &vdif->leaving);
        input = input_of(reader, frame.source);
        if (input < 0) { /* its step looked stray when the inputs were found */
            reader->faults.counts[FAULT_LATE]++;
            chunk_release(frame.chunk);
        }
    }
    int64_t sample_bytes = description_sample_bits(&reader->description) / 8;
    int64_t time = vdif->window.left_time + 1 - vdif->leaving_steps;
    *piece = (struct piece){.chunk = frame.chunk,
                            .data = frame.payload,
                            .second = time_second(time),
                            .spectrum = time_frame(time) * vdif->frame_spectra,
                            .spectra = vdif->leaving_steps * vdif->frame_spectra,
                            .first_input = input,
                            .groups = 1,
                            .members = 1,
                            .spectrum_stride = reader->description.channels * sample_bytes,
                            .channel_stride = sample_bytes,
                            .frame_spectra = vdif->frame_spectra,
                            .frame_stride = count_step_bytes(reader),
                            .has_peers = vdif->leaving != NO_FRAME};
    return true;
}

static void close_vdif(struct reader *reader)
{
    window_destroy(&((struct vdif *)reader->state)->window);
}

const struct format vdif_format = {.name = "vdif",
                                   .counts_seconds = true,
                                   .state_bytes = sizeof(struct vdif),
                                   .open = open_vdif,
                                   .next = next_vdif,
                                   .close = close_vdif};
