#include "harness/io/vdif.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/io/vdif_frame.h"

static const int64_t WINDOW_LIMIT_BYTES = 4ll << 30;

struct frame {
    struct frame *next;
    int thread;
    uint8_t payload[];
};

struct time_step {
    int64_t time;
    struct frame *frames;
};

struct vdif_reader {
    FILE *file;
    int64_t offset;
    bool is_at_end;
    struct vdif_header first; /* the first valid frame's; payload_bytes is 0 until then */

    int step_count;
    struct time_step steps[VDIF_WINDOW_STEPS + 1]; /* in time order */
    int64_t window_bytes;
    int64_t spectra_taken; /* of steps[0] */
    int64_t closed_time;   /* steps up to this one have been given out */

    bool has_thread[VDIF_THREADS];
    int input_of[VDIF_THREADS];
    struct xengine_shape shape; /* antennas is 0 until the threads are fixed */

    int64_t sampled_bytes, extreme_bytes;
    struct vdif_faults faults;
};

/* False at the end of the file, which cuts off a frame unless nothing of it has been read. */
static bool read_part(struct vdif_reader *reader, void *to, int64_t size_bytes, int64_t frame_offset)
{
    int64_t count = (int64_t)fread(to, 1, (size_t)size_bytes, reader->file);
    reader->offset += count;
    if (count == size_bytes)
        return true;
    reader->faults.cut_bytes = reader->offset - frame_offset;
    reader->is_at_end = true;
    return false;
}

static struct time_step *find_step(struct vdif_reader *reader, int64_t time)
{
    int place = reader->step_count;
    while (place > 0 && reader->steps[place - 1].time > time)
        place--;
    if (place > 0 && reader->steps[place - 1].time == time)
        return &reader->steps[place - 1];
    memmove(&reader->steps[place + 1], &reader->steps[place],
            (size_t)(reader->step_count++ - place) * sizeof reader->steps[0]);
    reader->steps[place] = (struct time_step){.time = time};
    return &reader->steps[place];
}

static void sample_levels(struct vdif_reader *reader, const struct frame *frame)
{
    for (int64_t i = 0; i < reader->first.payload_bytes && reader->sampled_bytes < 1 << 20;
         i++, reader->sampled_bytes++)
        reader->extreme_bytes += frame->payload[i] < 64 || frame->payload[i] >= 192;
    reader->faults.looks_signed =
        reader->first.bits == 8 && reader->extreme_bytes > reader->sampled_bytes * 3 / 4;
}

/* True if the window took the frame. */
static bool place_frame(struct vdif_reader *reader, struct frame *frame, int64_t time)
{
    if (time <= reader->closed_time || (reader->shape.antennas && !reader->has_thread[frame->thread])) {
        reader->faults.late++;
        return false;
    }
    struct time_step *step = find_step(reader, time);
    for (const struct frame *other = step->frames; other; other = other->next)
        if (other->thread == frame->thread) {
            reader->faults.repeated++;
            return false;
        }
    frame->next = step->frames;
    step->frames = frame;
    reader->has_thread[frame->thread] = true;
    reader->window_bytes += reader->first.payload_bytes;
    sample_levels(reader, frame);
    return true;
}

static bool check_agreement(struct vdif_reader *reader, const struct vdif_header *header, struct error *error)
{
    const struct vdif_header *first = &reader->first;
    if (first->payload_bytes == 0)
        reader->first = *header;
    if (header->channels != first->channels || header->bits != first->bits ||
        header->payload_bytes != first->payload_bytes)
        return FAIL(error, ERROR_INPUT,
                    "a frame differs from the first in channels, bits or length; give frames of one shape");
    if (reader->window_bytes > WINDOW_LIMIT_BYTES)
        return FAIL(error, ERROR_INPUT, "%d time steps take over 4 GiB; record fewer threads in a file",
                    VDIF_WINDOW_STEPS);
    return true;
}

static bool read_frame(struct vdif_reader *reader, struct error *error)
{
    int64_t start = reader->offset;
    uint8_t bytes[2 * VDIF_SHORT_HEADER_BYTES];
    struct vdif_header header;
    if (!read_part(reader, bytes, VDIF_SHORT_HEADER_BYTES, start))
        return true;
    if (!vdif_parse_header(bytes, &header, error) ||
        (!header.is_invalid && !check_agreement(reader, &header, error))) {
        error_prefix(error, "byte %" PRId64, start);
        return false;
    }
    struct frame *frame = allocate(1, sizeof *frame + (size_t)header.payload_bytes, error);
    if (!frame)
        return false;
    frame->thread = header.thread;
    bool is_whole = read_part(reader, bytes, header.header_bytes - VDIF_SHORT_HEADER_BYTES, start) &&
                    read_part(reader, frame->payload, header.payload_bytes, start);
    reader->faults.invalid += is_whole && header.is_invalid;
    if (!is_whole || header.is_invalid || !place_frame(reader, frame, header.time))
        free(frame);
    return true;
}

static bool fill_window(struct vdif_reader *reader, struct error *error)
{
    while (!reader->is_at_end && reader->step_count <= VDIF_WINDOW_STEPS)
        if (!read_frame(reader, error))
            return false;
    return !ferror(reader->file) || FAIL(error, ERROR_SYSTEM, "cannot read it: %s", strerror(errno));
}

static int64_t row_bytes(const struct vdif_reader *reader)
{
    return reader->first.channels * reader->first.bits / 4;
}

static int64_t frame_spectra(const struct vdif_reader *reader)
{
    return reader->first.payload_bytes / row_bytes(reader);
}

static bool fix_shape(struct vdif_reader *reader, struct error *error)
{
    if (reader->step_count == 0)
        return FAIL(error, ERROR_INPUT, "it has no whole, valid VDIF frame; check that it is the recording");
    for (int thread = 0; thread < VDIF_THREADS; thread++)
        if (reader->has_thread[thread])
            reader->input_of[thread] = (int)reader->shape.antennas++;
    reader->shape.channels = reader->first.channels;
    reader->shape.bits = reader->first.bits;
    reader->shape.spectra = reader->is_at_end ? reader->step_count * frame_spectra(reader) : 0;
    return true;
}

struct vdif_reader *vdif_open(FILE *file, struct error *error)
{
    struct vdif_reader *reader = allocate(1, sizeof *reader, error);
    if (!reader)
        return NULL;
    reader->file = file;
    reader->closed_time = -1;
    if (fill_window(reader, error) && fix_shape(reader, error))
        return reader;
    vdif_close(reader);
    return NULL;
}

static void drop_first_step(struct vdif_reader *reader)
{
    reader->faults.absent += reader->shape.antennas;
    for (struct frame *frame = reader->steps[0].frames, *next; frame; frame = next) {
        next = frame->next;
        reader->window_bytes -= reader->first.payload_bytes;
        reader->faults.absent--;
        free(frame);
    }
    reader->closed_time = reader->steps[0].time;
    reader->spectra_taken = 0;
    memmove(&reader->steps[0], &reader->steps[1], (size_t)--reader->step_count * sizeof reader->steps[0]);
}

void vdif_close(struct vdif_reader *reader)
{
    while (reader && reader->step_count > 0)
        drop_first_step(reader);
    free(reader);
}

struct xengine_shape vdif_shape(const struct vdif_reader *reader)
{
    return reader->shape;
}

bool vdif_read(struct vdif_reader *reader, uint8_t *samples, int64_t capacity, int64_t *count,
               struct error *error)
{
    int64_t spectrum_bytes = xengine_spectrum_bytes(&reader->shape), size_bytes = row_bytes(reader);
    for (*count = 0; *count < capacity && reader->step_count > 0; ++*count, samples += spectrum_bytes) {
        memset(samples, 0, (size_t)spectrum_bytes);
        for (const struct frame *frame = reader->steps[0].frames; frame; frame = frame->next)
            vdif_decode(frame->payload + reader->spectra_taken * size_bytes, size_bytes, reader->shape.bits,
                        samples + reader->input_of[frame->thread] * size_bytes);
        if (++reader->spectra_taken < frame_spectra(reader))
            continue;
        drop_first_step(reader);
        if (!fill_window(reader, error))
            return false;
    }
    return true;
}

struct vdif_faults vdif_faults(const struct vdif_reader *reader)
{
    return reader->faults;
}
