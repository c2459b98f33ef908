/* VDIF. Each thread is one input, in ascending order of id. Frames wait in a window, sorted by time stamp,
 * and leave it a time step at a time. A step need not wait if it is whole and directly follows the one
 * before; so a flawless stretch empties the window, and is then checked and handed out in long runs. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/recording/calendar.h"
#include "harness/recording/vdif_frame.h"

static const int64_t WINDOW_LIMIT_BYTES = 4ll << 30, RUN_BYTES = 1 << 20;
enum { RING_STEPS = 2 * VDIF_WINDOW_STEPS, NO_FRAME = -1, PREFETCHED_FRAMES = 16, SAMPLED_BYTES = 1 << 16 };

struct frame {
    struct chunk *chunk;
    const uint8_t *payload;
    int thread, next;
};

struct time_step {
    int64_t time;         /* the second, then the frame's number within it */
    uint64_t thread_bits; /* of its frames' threads, modulo 64 */
    int frames, last;     /* a list, in the order of the file, which is the fastest to read */
    int frame_count;
};

struct vdif {
    struct vdif_header first; /* the first valid frame's; payload_bytes is 0 until then */
    int64_t frame_spectra;
    int epoch;
    int64_t epoch_second;
    bool is_at_end, has_mixed_headers;

    struct frame *frames; /* each is in one list: a step's, the leaving or the spare */
    size_t frame_count;
    int leaving, spare;
    int64_t leaving_time, leaving_steps; /* of the last step of the leaving run, and its length */
    int64_t whole_since;                 /* from this time to leaving_time, no frame was missing */

    struct time_step ring[RING_STEPS];
    size_t first_step, step_count;

    bool has_thread[VDIF_THREADS];
    int32_t input_of[VDIF_THREADS];
    int64_t sampled_bytes, extreme_bytes;
};

static struct time_step *step_at(struct vdif *vdif, size_t place)
{
    return &vdif->ring[(vdif->first_step + place) % RING_STEPS];
}

static struct time_step *find_step(struct vdif *vdif, int64_t time)
{
    size_t low = 0, high = vdif->step_count;
    if (high > 0 && step_at(vdif, high - 1)->time <= time)
        low = high - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int64_t found = step_at(vdif, middle)->time;
        if (found == time)
            return step_at(vdif, middle);
        if (found < time)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t place = vdif->step_count++; place > low; place--)
        *step_at(vdif, place) = *step_at(vdif, place - 1);
    *step_at(vdif, low) = (struct time_step){.time = time, .frames = NO_FRAME};
    return step_at(vdif, low);
}

static bool has_frame(const struct vdif *vdif, const struct time_step *step, int thread)
{
    if (step->thread_bits >> thread % 64 & 1)
        for (int at = step->frames; at != NO_FRAME; at = vdif->frames[at].next)
            if (vdif->frames[at].thread == thread)
                return true;
    return false;
}

static void sample_levels(struct reader *reader, const uint8_t *payload)
{
    struct vdif *vdif = reader->state;
    for (int64_t i = 0; i < vdif->first.payload_bytes && vdif->sampled_bytes < SAMPLED_BYTES;
         i++, vdif->sampled_bytes++)
        vdif->extreme_bytes += payload[i] < 64 || payload[i] >= 192;
    reader->faults.looks_signed = vdif->first.bits == 8 && !reader->options->encoding.code &&
                                  vdif->extreme_bytes > vdif->sampled_bytes * 3 / 4;
}

static bool place_frame(struct reader *reader, const struct vdif_header *header, struct error *error)
{
    struct vdif *vdif = reader->state;
    if (header->epoch != vdif->epoch)
        vdif->epoch_second = calendar_vdif_epoch(vdif->epoch = header->epoch);
    int64_t time = (vdif->epoch_second + header->second) << VDIF_FRAME_BITS | header->frame;
    if (time <= vdif->leaving_time || (reader->description.inputs && !vdif->has_thread[header->thread])) {
        reader->faults.counts[vdif->has_thread[header->thread] && time >= vdif->whole_since ? FAULT_REPEATED
                                                                                            : FAULT_LATE]++;
        return true;
    }
    struct time_step *step = find_step(vdif, time);
    if (has_frame(vdif, step, header->thread)) {
        reader->faults.counts[FAULT_REPEATED]++;
        return true;
    }
    int at = vdif->spare;
    if (at != NO_FRAME)
        vdif->spare = vdif->frames[at].next;
    else if (grow(&vdif->frames, vdif->frame_count, sizeof *vdif->frames, error))
        at = (int)vdif->frame_count++;
    else
        return false;
    vdif->frames[at] = (struct frame){chunk_hold(reader->stream.chunk),
                                      reader->stream.data + header->header_bytes, header->thread, NO_FRAME};
    *(step->frames == NO_FRAME ? &step->frames : &vdif->frames[step->last].next) = at;
    step->last = at;
    step->frame_count++;
    vdif->has_mixed_headers |= header->header_bytes != vdif->first.header_bytes;
    step->thread_bits |= 1ull << header->thread % 64;
    vdif->has_thread[header->thread] = true;
    if (vdif->sampled_bytes < SAMPLED_BYTES)
        sample_levels(reader, vdif->frames[at].payload);
    return true;
}

static bool is_like(const struct vdif_header *header, const struct vdif_header *first)
{
    return header->is_complex && header->channels == first->channels && header->bits == first->bits &&
           header->payload_bytes == first->payload_bytes;
}

static bool check_unusual(struct reader *reader, struct vdif_header header, struct error *error)
{
    struct vdif *vdif = reader->state;
    if (vdif_check(&header, error) &&
        (header.is_invalid || vdif->first.payload_bytes == 0 ||
         FAIL(error, ERROR_INPUT,
              "a frame differs from the first in channels, bits or length; give frames of one shape")))
        return true;
    error_prefix(error, "byte %" PRId64, reader->stream.offset);
    return false;
}

static void adopt_shape(struct reader *reader, struct vdif_header header)
{
    struct vdif *vdif = reader->state;
    vdif->first = header;
    vdif->frame_spectra = header.payload_bytes / (header.channels * header.bits / 4);
    int64_t rate_hz = header.header_bytes == VDIF_HEADER_BYTES ? vdif_sample_rate(reader->stream.data) : 0;
    if (vdif->frame_spectra > 0 && rate_hz % vdif->frame_spectra == 0)
        reader->description.sample_rate_hz = (double)rate_hz;
}

static bool read_frame(struct reader *reader, struct error *error)
{
    struct vdif *vdif = reader->state;
    struct stream *stream = &reader->stream;
    if (!stream_peek(stream, VDIF_SHORT_HEADER_BYTES, error))
        return false;
    if (stream->size_bytes < VDIF_SHORT_HEADER_BYTES)
        return reader_next_file(reader, &vdif->is_at_end, error);
    struct vdif_header header = vdif_parse(stream->data);
    int64_t frame_bytes = header.header_bytes + header.payload_bytes;
    if ((!is_like(&header, &vdif->first) && !check_unusual(reader, header, error)) ||
        !stream_peek(stream, frame_bytes, error))
        return false;
    if (stream->size_bytes < frame_bytes)
        return reader_next_file(reader, &vdif->is_at_end, error);
    if (stream->size_bytes > PREFETCHED_FRAMES * frame_bytes)
        __builtin_prefetch(stream->data + PREFETCHED_FRAMES * frame_bytes);
    if (!header.is_invalid && vdif->first.payload_bytes == 0)
        adopt_shape(reader, header);
    reader->faults.counts[FAULT_INVALID] += header.is_invalid;
    if (!header.is_invalid && !place_frame(reader, &header, error))
        return false;
    stream_skip(stream, frame_bytes);
    return true;
}

static bool is_due(const struct reader *reader)
{
    struct vdif *vdif = reader->state;
    return vdif->step_count > 0 && step_at(vdif, 0)->time == vdif->leaving_time + 1 &&
           step_at(vdif, 0)->frame_count == reader->description.inputs;
}

static bool fill_window(struct reader *reader, struct error *error)
{
    struct vdif *vdif = reader->state;
    while (!vdif->is_at_end && !is_due(reader) && vdif->step_count <= VDIF_WINDOW_STEPS &&
           (vdif->step_count == 0 || reader->stream.held_bytes <= WINDOW_LIMIT_BYTES))
        if (!read_frame(reader, error))
            return false;
    return true;
}

static bool open_vdif(struct reader *reader, struct error *error)
{
    struct vdif *vdif = reader->state;
    vdif->epoch = -1;
    vdif->leaving = vdif->spare = NO_FRAME;
    if (!fill_window(reader, error))
        return false;
    reader->is_empty = vdif->step_count == 0;
    if (reader->is_empty)
        return FAIL(error, ERROR_INPUT, "it has no whole, valid VDIF frame; check that it is the recording");
    int64_t time = step_at(vdif, 0)->time, frame = time % (1 << VDIF_FRAME_BITS);
    struct description found = {
        .channels = vdif->first.channels,
        .bits = vdif->first.bits,
        .encoding = {CODE_OFFSET, NIBBLE_LOW},
        .sample_rate_hz = reader->description.sample_rate_hz,
        .has_start = true,
        .start = {calendar_drop_leaps(time >> VDIF_FRAME_BITS), 0, frame * vdif->frame_spectra},
        .counter = frame};
    for (int thread = 0; thread < VDIF_THREADS; thread++)
        if (vdif->has_thread[thread])
            vdif->input_of[thread] = (int32_t)found.inputs++;
    if (!reader_check_shape(reader, &found, error))
        return false;
    reader->description = found;
    return true;
}

static int64_t count_step_bytes(const struct reader *reader)
{
    const struct vdif *vdif = reader->state;
    return reader->description.inputs * (vdif->first.header_bytes + vdif->first.payload_bytes);
}

/* True if the leaving frames are the last that were read, with nothing between them. */
static bool has_just_read(const struct reader *reader)
{
    const struct vdif *vdif = reader->state;
    int64_t frame_bytes = vdif->first.header_bytes + vdif->first.payload_bytes;
    int64_t distance = count_step_bytes(reader) - vdif->first.header_bytes;
    for (int at = vdif->leaving; at != NO_FRAME; at = vdif->frames[at].next, distance -= frame_bytes)
        if (vdif->frames[at].chunk != reader->stream.chunk ||
            reader->stream.data - vdif->frames[at].payload != distance)
            return false;
    return !vdif->has_mixed_headers;
}

/* Moves past the steps whose headers are those of the step just read, but for a frame number that counts up.
 */
static int64_t skip_like_steps(struct reader *reader)
{
    const struct vdif *vdif = reader->state;
    struct stream *stream = &reader->stream;
    int64_t frame_bytes = vdif->first.header_bytes + vdif->first.payload_bytes,
            step_bytes = count_step_bytes(reader);
    int64_t numbers_left = (1 << VDIF_FRAME_BITS) - 1 - vdif->leaving_time % (1 << VDIF_FRAME_BITS);
    int64_t most = min_i64(min_i64(stream->size_bytes, RUN_BYTES) / step_bytes, numbers_left), steps = 0;
    const uint8_t *model = stream->data - step_bytes;
    for (bool is_like_model = true; is_like_model && steps < most; steps += is_like_model)
        for (int64_t at = 0; at < step_bytes; at += frame_bytes) {
            const uint8_t *header = stream->data + steps * step_bytes + at;
            uint64_t expected[2], found[2]; /* little-endian: the frame number starts at bit 32 */
            memcpy(expected, model + at, sizeof expected);
            memcpy(found, header, sizeof found);
            __builtin_prefetch(header + PREFETCHED_FRAMES * frame_bytes);
            is_like_model &=
                found[0] == expected[0] + ((uint64_t)(steps + 1) << 32) && found[1] == expected[1];
        }
    stream_skip(stream, steps * step_bytes);
    return steps;
}

static void start_leaving(struct reader *reader)
{
    struct vdif *vdif = reader->state;
    const struct time_step *step = step_at(vdif, 0);
    bool was_due = is_due(reader);
    int64_t absent = reader->description.inputs - step->frame_count;
    reader->faults.counts[FAULT_ABSENT] += absent;
    if (!was_due)
        vdif->whole_since = step->time + (absent > 0);
    vdif->leaving = step->frames;
    vdif->leaving_time = step->time;
    vdif->first_step++;
    vdif->step_count--;
    vdif->leaving_steps =
        1 + (was_due && vdif->step_count == 0 && has_just_read(reader) ? skip_like_steps(reader) : 0);
    vdif->leaving_time += vdif->leaving_steps - 1;
}

static bool next_vdif(struct reader *reader, struct piece *piece, struct error *error)
{
    struct vdif *vdif = reader->state;
    if (vdif->leaving == NO_FRAME) {
        if (!fill_window(reader, error))
            return false;
        piece->spectra = 0;
        if (vdif->step_count == 0)
            return true;
        start_leaving(reader);
    }
    int at = vdif->leaving;
    struct frame *frame = &vdif->frames[at];
    int64_t sample_bytes = vdif->first.bits / 4, time = vdif->leaving_time + 1 - vdif->leaving_steps;
    *piece = (struct piece){.chunk = frame->chunk,
                            .data = frame->payload,
                            .second = time >> VDIF_FRAME_BITS,
                            .spectrum = time % (1 << VDIF_FRAME_BITS) * vdif->frame_spectra,
                            .spectra = vdif->leaving_steps * vdif->frame_spectra,
                            .first_input = vdif->input_of[frame->thread],
                            .groups = 1,
                            .members = 1,
                            .spectrum_stride = vdif->frame_spectra == 1 ? count_step_bytes(reader)
                                                                        : vdif->first.channels * sample_bytes,
                            .channel_stride = sample_bytes,
                            .frame_spectra = vdif->frame_spectra == 1 ? 0 : vdif->frame_spectra,
                            .frame_stride = count_step_bytes(reader)};
    vdif->leaving = frame->next;
    *frame = (struct frame){.next = vdif->spare};
    vdif->spare = at;
    return true;
}

static void close_vdif(struct reader *reader)
{
    struct vdif *vdif = reader->state;
    for (size_t i = 0; i < vdif->frame_count; i++)
        if (vdif->frames[i].chunk)
            chunk_release(vdif->frames[i].chunk);
    free(vdif->frames);
}

const struct format vdif_format = {"vdif", true, sizeof(struct vdif), open_vdif, next_vdif, close_vdif, NULL};
