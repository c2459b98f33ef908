#include "harness/recording/vdif_search.h"

#include <string.h>

/* The first frames are sought in a view that doubles up to VIEW_BYTES, and then slides. */
enum { FIRST_VIEW_BYTES = 256, VIEW_BYTES = 4 << 20, FOREIGN_MAX_BYTES = 32 << 20, BLANK_DISCOUNT = 16 };
enum { FOLLOWERS = 8, CONFIRMATIONS = 2, LENGTH_AT = 8, LENGTH_BYTES = 3, BLANK_BYTES = 16 };

/* The sequence number that the VDIF Transport Protocol puts before each frame. */
enum { TRANSPORT_PREFIX_BYTES = 8 };

static int64_t frame_bytes(const struct vdif_header *header)
{
    return header->header_bytes + header->payload_bytes;
}

static bool is_like(const struct vdif_header *header, const struct vdif_header *model)
{
    return header->is_complex == model->is_complex && header->channels == model->channels &&
           header->bits == model->bits && header->payload_bytes == model->payload_bytes;
}

/* Zeros, or the word with which recorders fill what they have lost. */
static bool is_blank(const uint8_t bytes[BLANK_BYTES])
{
    uint32_t words[BLANK_BYTES / 4];
    memcpy(words, bytes, sizeof words);
    return (words[0] == 0 || words[0] == 0x11223344) && memcmp(words, words + 1, BLANK_BYTES - 4) == 0;
}

/* How many of the next frames have this header's shape and about its time, but not its very stamp. */
static int count_followers(const uint8_t *data, int64_t size_bytes, const struct vdif_header *header,
                           int64_t prefix_bytes, int64_t seconds)
{
    int64_t stride = prefix_bytes + frame_bytes(header);
    int count = 0;
    for (int64_t at = stride; at <= FOLLOWERS * stride && at + VDIF_SHORT_HEADER_BYTES <= size_bytes;
         at += stride) {
        struct vdif_header next = vdif_parse(data + at);
        count += is_like(&next, header) && next.epoch == header->epoch &&
                 max_i64(next.second - header->second, header->second - next.second) <= seconds &&
                 (next.second != header->second || next.frame != header->frame ||
                  next.thread != header->thread || next.station != header->station);
    }
    return count;
}

/* A file that is too short or too sparse for a chain of headers must at least end as its frames do. */
static bool is_weakly_confirmed(const uint8_t *data, int64_t size_bytes, int64_t at,
                                const struct vdif_header *header, int64_t prefix_bytes)
{
    int64_t stride = prefix_bytes + frame_bytes(header), rest_bytes = size_bytes - at - frame_bytes(header);
    if (header->is_invalid || header->bits & (header->bits - 1))
        return false;
    if (header->header_bytes == VDIF_HEADER_BYTES && size_bytes - at >= VDIF_HEADER_BYTES &&
        vdif_has_sync(data + at))
        return true;
    if (size_bytes <= FOLLOWERS * stride &&
        count_followers(data + at, size_bytes - at, header, prefix_bytes, 1) > 0)
        return true;
    return at == prefix_bytes && rest_bytes >= 0 &&
           (rest_bytes < stride || rest_bytes % stride == 0 || is_blank(data + at + frame_bytes(header)) ||
            count_followers(data + at, size_bytes - at, header, prefix_bytes, INT64_MAX) > 0);
}

/* Returns the model's offset, or -1. A chain of invalid frames is taken too, because its headers, read askew,
 * could confirm a false one. */
static int64_t find_model(struct vdif_search *search, const struct reader *reader, int64_t size_bytes,
                          bool is_weak)
{
    const uint8_t *data = reader->stream.data;
    int64_t given = reader->options->prefix_bytes;
    const int64_t prefixes[] = {given, TRANSPORT_PREFIX_BYTES};
    for (int64_t at = given; at + VDIF_SHORT_HEADER_BYTES <= min_i64(size_bytes, VIEW_BYTES); at++) {
        if (!is_weak && 8 * (int64_t)vdif_field(data + at, 2, 0, 24) * CONFIRMATIONS > size_bytes - at)
            continue;
        struct vdif_header header = vdif_parse(data + at);
        for (int i = 0; i < (given ? 1 : 2) && at >= prefixes[i] && vdif_frame_spectra(&header) > 0; i++)
            if (is_weak
                    ? is_weakly_confirmed(data, size_bytes, at, &header, prefixes[i])
                    : count_followers(data + at, size_bytes - at, &header, prefixes[i], 1) >= CONFIRMATIONS) {
                bool has_words =
                    header.header_bytes == VDIF_HEADER_BYTES && size_bytes - at >= VDIF_HEADER_BYTES;
                *search = (struct vdif_search){
                    header, prefixes[i], has_words ? vdif_sample_rate(data + at) : 0,
                    .is_adrift = at % (prefixes[i] + frame_bytes(&header)) != prefixes[i]};
                return at;
            }
    }
    return -1;
}

/* Moves past the invalid frames of one length that begin within `size_bytes`, and returns their count. */
static int64_t skip_invalid_frames(struct reader *reader, int64_t prefix_bytes, int64_t size_bytes)
{
    struct stream *stream = &reader->stream;
    int64_t count = 0, length = 0;
    for (; size_bytes > 0 && stream->size_bytes >= prefix_bytes + VDIF_SHORT_HEADER_BYTES; count++) {
        struct vdif_header header = vdif_parse(stream->data + prefix_bytes);
        length = length ? length : prefix_bytes + frame_bytes(&header);
        if (!header.is_invalid || header.payload_bytes <= 0 ||
            prefix_bytes + frame_bytes(&header) != length || length > stream->size_bytes)
            break;
        stream_skip(stream, length);
        size_bytes -= length;
    }
    reader->faults.counts[FAULT_INVALID] += count;
    return count;
}

static void skip_damage(struct reader *reader, int64_t size_bytes)
{
    stream_skip(&reader->stream, size_bytes);
    reader->faults.counts[FAULT_DAMAGED] += size_bytes;
}

/* Leaves half of a view that has no frames. Returns how much that speaks against VDIF. */
static int64_t slide(struct reader *reader)
{
    if (skip_invalid_frames(reader, reader->options->prefix_bytes, VIEW_BYTES / 2) > 1 ||
        reader->stream.size_bytes < VIEW_BYTES / 2)
        return 0;
    bool was_blank = is_blank(reader->stream.data);
    skip_damage(reader, VIEW_BYTES / 2);
    return VIEW_BYTES / 2 / (was_blank ? BLANK_DISCOUNT : 1);
}

/* Frames too long for the usual view are found only at the start of a file. */
static int64_t widen_view(const struct stream *stream, int64_t view_bytes)
{
    struct vdif_header header = vdif_parse(stream->data);
    bool may_be_long = stream->offset == 0 && !header.is_invalid && vdif_frame_spectra(&header) > 0;
    return view_bytes < VIEW_BYTES ? 2 * view_bytes
           : may_be_long           ? max_i64(view_bytes, (CONFIRMATIONS + 1) * frame_bytes(&header))
                                   : view_bytes;
}

/* True if the rest of the file is invalid frames, or a part of one frame, as a recorder may leave it. */
static bool is_without_samples(struct reader *reader)
{
    const struct stream *stream = &reader->stream;
    skip_invalid_frames(reader, reader->options->prefix_bytes, INT64_MAX);
    if (stream->size_bytes < VDIF_SHORT_HEADER_BYTES)
        return true;
    struct vdif_header header = vdif_parse(stream->data);
    return vdif_frame_spectra(&header) > 0 && frame_bytes(&header) > stream->size_bytes &&
           frame_bytes(&header) < VIEW_BYTES;
}

bool vdif_search_open(struct vdif_search *search, struct reader *reader, struct error *error)
{
    struct stream *stream = &reader->stream;
    int64_t view_bytes = FIRST_VIEW_BYTES, foreign_bytes = 0;
    while (!search->is_at_end && (foreign_bytes < FOREIGN_MAX_BYTES || reader->options->format)) {
        if (!stream_peek(stream, view_bytes, error))
            return false;
        int64_t size_bytes = min_i64(stream->size_bytes, view_bytes);
        bool is_all = size_bytes < view_bytes;
        int64_t at = find_model(search, reader, size_bytes, false);
        if (at < 0 && is_all)
            at = find_model(search, reader, size_bytes, true);
        if (at >= 0 && !search->model.is_invalid)
            return true;
        if (at >= 0) {
            skip_damage(reader, at - search->prefix_bytes);
            skip_invalid_frames(reader, search->prefix_bytes, INT64_MAX);
            foreign_bytes += at - search->prefix_bytes;
            view_bytes = FIRST_VIEW_BYTES;
        } else if (!is_all && widen_view(stream, view_bytes) > view_bytes) {
            view_bytes = widen_view(stream, view_bytes);
        } else if (size_bytes >= VIEW_BYTES) {
            foreign_bytes += slide(reader);
            view_bytes = VIEW_BYTES;
        } else {
            reader->is_empty = is_without_samples(reader);
            view_bytes = FIRST_VIEW_BYTES;
            if (!reader_next_file(reader, &search->is_at_end, error))
                return false;
        }
    }
    return (reader->is_empty && reader->faults.counts[FAULT_INVALID] > 0) || reader->options->format
               ? FAIL(error, ERROR_INPUT, "it has no whole, valid VDIF frame; check that it is the recording")
               : FAIL(error, ERROR_INPUT,
                      "it is not VDIF, not GUPPI RAW and not PSRDADA%s; name headerless samples with "
                      "--format, "
                      "and other packets' headers with --frame-prefix",
                      reader->is_empty ? ", or it is cut short" : "");
}

bool vdif_search_sees_header(const struct vdif_search *search, const struct stream *stream, int64_t offset)
{
    if (stream->size_bytes < offset + search->prefix_bytes + VDIF_SHORT_HEADER_BYTES)
        return false;
    struct vdif_header header = vdif_parse(stream->data + offset + search->prefix_bytes);
    return is_like(&header, &search->model);
}

/* Where the next frame begins, if that is before `stride`; else `stride`. */
static int64_t find_next(const struct vdif_search *search, const struct stream *stream, int64_t stride)
{
    const int64_t words = frame_bytes(&search->model) / 8, lead = search->prefix_bytes + LENGTH_AT;
    const uint8_t length[LENGTH_BYTES] = {(uint8_t)words, (uint8_t)(words >> 8), (uint8_t)(words >> 16)};
    int64_t end = min_i64(stream->size_bytes - lead, stride - 1 + LENGTH_BYTES);
    for (int64_t at = 1; at < end; at++) {
        const uint8_t *found = memmem(stream->data + lead + at, (size_t)(end - at), length, sizeof length);
        if (!found)
            break;
        at = found - stream->data - lead;
        if (vdif_search_sees_header(search, stream, at))
            return at;
    }
    return stride;
}

/* True if a blank that hides the next header began in this frame. */
static bool ends_in_blank(const struct stream *stream, int64_t stride)
{
    return stream->size_bytes >= stride + BLANK_BYTES && is_blank(stream->data + stride) &&
           is_blank(stream->data + stride - BLANK_BYTES);
}

bool vdif_search_next(struct vdif_search *search, struct reader *reader, struct vdif_header *header,
                      const uint8_t **payload, struct error *error)
{
    struct stream *stream = &reader->stream;
    int64_t head_bytes = search->prefix_bytes + VDIF_SHORT_HEADER_BYTES;
    *payload = NULL;
    if (!stream_peek(stream, head_bytes, error))
        return false;
    if (stream->size_bytes < head_bytes) {
        search->is_adrift = false;
        return reader_next_file(reader, &search->is_at_end, error);
    }
    *header = vdif_parse(stream->data + search->prefix_bytes);
    bool is_header = is_like(header, &search->model);
    int64_t stride = search->prefix_bytes + frame_bytes(is_header ? header : &search->model);
    /* The next header shows that this frame is whole. A live source is not kept waiting for it. */
    if (!stream_peek(stream, stride + (is_header && stream->is_live ? 0 : head_bytes), error))
        return false;
    bool is_followed = vdif_search_sees_header(search, stream, stride);
    int64_t length = is_followed ? stride : find_next(search, stream, stride);
    if (length > stream->size_bytes && is_header)
        return reader_next_file(reader, &search->is_at_end, error);
    length = min_i64(length, stream->size_bytes);
    if (length == stride && header->is_invalid && (is_header || !search->is_adrift)) {
        reader->faults.counts[FAULT_INVALID]++;
    } else if (length == stride && is_header && (is_followed || !ends_in_blank(stream, stride))) {
        *payload = stream->data + search->prefix_bytes + header->header_bytes;
        search->is_adrift = false;
    } else {
        reader->faults.counts[FAULT_DAMAGED] += length;
        search->is_adrift = true;
    }
    stream_skip(stream, length);
    return true;
}
