/* GUPPI RAW: blocks of a header of cards, then [antenna][channel][time][polarisation]. */
#include <inttypes.h>
#include <string.h>

#include "harness/recording/calendar.h"
#include "harness/recording/keys.h"

static const int64_t BLOCK_MAX_BYTES = 2ll << 30, AHEAD_MAX_BYTES = 512 << 20;
enum { CARDS_MAX = 4096, DIRECT_IO_BYTES = 512, AHEAD_BLOCKS = 8, MARK_BYTES = 9 };

struct block {
    struct chunk *chunk;
    const uint8_t *data;
    int64_t size_bytes, spectra, overlap;
    int64_t packet, scan_packet; /* PKTIDX and PKTSTART */
    struct instant scan_start;
    bool has_scan_start;
    bool is_time_major;
};

struct guppi {
    /* Blocks are read ahead, because the step of PKTIDX is the smallest that it takes. */
    struct block queue[AHEAD_BLOCKS];
    int queued;
    bool is_at_end, has_read;
    uint8_t mark[MARK_BYTES]; /* the key with which the latest header began, by which the next is found after
                                 damage */
    int64_t padding_bytes;    /* that may follow the latest block */
    int64_t last_packet, packet_step;
    int64_t stated_step, packet_bytes; /* PIPERBLK and PKTSIZE */

    int32_t antenna;  /* the next of queue[0] to hand out */
    int64_t spectrum; /* the number of the next to hand out */
    int64_t skipped;  /* at the start of queue[0] */
    struct block previous;
};

/* The header's size with its END card, or 0 if the file ends first. */
static bool find_end(struct stream *stream, int64_t *size_bytes, struct error *error)
{
    for (*size_bytes = CARD_BYTES; *size_bytes <= CARDS_MAX * CARD_BYTES; *size_bytes += CARD_BYTES) {
        if (!stream_peek(stream, *size_bytes, error))
            return false;
        if (stream->size_bytes < *size_bytes) {
            *size_bytes = 0;
            return true;
        }
        const uint8_t *card = stream->data + *size_bytes - CARD_BYTES;
        if (memcmp(card, "END ", 4) == 0 || memcmp(card, "END", 4) == 0)
            return true;
        if (*size_bytes == CARD_BYTES ? !keys_is_card(card) : card[0] < ' ' || card[0] > '~')
            break;
    }
    return FAIL(error, ERROR_INPUT,
                "there is no header of cards closed by END (at most %d); it is corrupt or not GUPPI RAW",
                CARDS_MAX);
}

static bool read_shape(struct reader *reader, const struct keys *keys, struct description *found,
                       struct error *error)
{
    int64_t bits, products, antennas, all_channels;
    if (!keys_integer(keys, "OBSNCHAN", KEY_REQUIRED, &all_channels, error) ||
        !keys_integer(keys, "NPOL", KEY_REQUIRED, &products, error) ||
        !keys_integer(keys, "NBITS", 8, &bits, error) || !keys_integer(keys, "NANTS", 1, &antennas, error))
        return false;
    if (bits < 1 || bits > 64)
        return FAIL(error, ERROR_INPUT, "NBITS is %" PRId64 "; correct the header", bits);
    if (products != 1 && products != 2 && products != 4)
        return FAIL(error, ERROR_INPUT, "NPOL is %" PRId64 ", not 1, 2 or 4; correct the header", products);
    if (antennas == 0 || all_channels % antennas != 0)
        return FAIL(error, ERROR_INPUT,
                    "OBSNCHAN %" PRId64 " is no multiple of NANTS %" PRId64 "; correct the header",
                    all_channels, antennas);
    int polarisations = products == 1 ? 1 : 2;
    *found = (struct description){
        .inputs = antennas * polarisations,
        .channels = all_channels / antennas,
        .bits = (int)bits,
        .polarisations = polarisations,
        .is_real = all_channels == 1 || keys_equal(keys, "PKTFMT", "VDIF"),
        .encoding = {CODE_SIGNED, NIBBLE_HIGH},
        .members = polarisations,
        .interleave = keys_equal(keys, "PKTFMT", "SIMPLE") ? all_channels * polarisations : polarisations};
    if (!keys_equal(keys, "PKTFMT", "SIMPLE"))
        found->layout = polarisations == 2 ? LAYOUT_INPUT_CHANNEL_TIME_POL : LAYOUT_INPUT_CHANNEL_TIME;
    if (reader->description.inputs) /* a later block need only be like the first */
        return true;
    return (!found->is_real ||
            reader_decline(reader, error,
                           "%s means real-valued samples in an order of their own; convert them",
                           all_channels == 1 ? "OBSNCHAN 1" : "PKTFMT VDIF")) &&
           (bits >= 4 ||
            reader_decline(reader, error, "it has %" PRId64 "-bit samples (NBITS); give 4, 8 or 16 bits",
                           bits));
}

static void describe(struct reader *reader, const struct keys *keys, struct description *found)
{
    struct guppi *guppi = reader->state;
    double spectrum_s = keys_number(keys, "TBIN"), band_hz = keys_number(keys, "OBSBW") * 1e6;
    found->sample_rate_hz = spectrum_s > 0 ? 1 / spectrum_s : 0;
    found->centre_hz = keys_number(keys, "OBSFREQ") * 1e6;
    found->channel_hz = keys_number(keys, "CHAN_BW") * 1e6;
    if (found->channel_hz == 0)
        found->channel_hz = band_hz / (double)found->channels;
    else if (band_hz < 0 && found->channel_hz > 0)
        found->channel_hz = -found->channel_hz;
    found->feeds = keys_equal(keys, "FD_POLN", "CIRC")  ? FEEDS_CIRCULAR
                   : keys_equal(keys, "FD_POLN", "LIN") ? FEEDS_LINEAR
                                                        : FEEDS_UNKNOWN;
    keys_text(keys, "TELESCOP", found->telescope);
    keys_text(keys, "SRC_NAME", found->source);
    guppi->stated_step = (int64_t)keys_number(keys, "PIPERBLK");
    guppi->packet_bytes = (int64_t)keys_number(keys, "PKTSIZE");
    reader->description = *found;
}

static bool read_header(struct reader *reader, const struct keys *keys, struct block *block,
                        struct error *error)
{
    struct description found;
    if (!keys_integer(keys, "BLOCSIZE", KEY_REQUIRED, &block->size_bytes, error) ||
        !read_shape(reader, keys, &found, error) || !reader_check_shape(reader, &found, error) ||
        !keys_integer(keys, "OVERLAP", 0, &block->overlap, error) ||
        !keys_integer(keys, "PKTIDX", 0, &block->packet, error) ||
        !keys_integer(keys, "PKTSTART", 0, &block->scan_packet, error))
        return false;
    int64_t spectrum_bits = description_spectrum_bits(&found);
    if (block->size_bytes == 0 || block->size_bytes > BLOCK_MAX_BYTES ||
        8 * block->size_bytes % spectrum_bits)
        return FAIL(error, ERROR_INPUT,
                    "BLOCSIZE is %" PRId64 ", and must be whole spectra of %" PRId64
                    " bytes, up to 2 GiB; correct the header",
                    block->size_bytes, divide_up(spectrum_bits, 8));
    block->spectra = 8 * block->size_bytes / spectrum_bits;
    if (reader->description.inputs &&
        (found.interleave != reader->description.interleave || found.members != reader->description.members))
        return FAIL(error, ERROR_INPUT, "the order of its samples changes");
    block->is_time_major = keys_equal(keys, "PKTFMT", "SIMPLE");
    if (block->overlap >= block->spectra)
        return FAIL(error, ERROR_INPUT,
                    "OVERLAP is %" PRId64 " of a block's %" PRId64 " spectra; correct the header",
                    block->overlap, block->spectra);
    block->has_scan_start =
        calendar_from_mjd(keys_number(keys, "STT_IMJD"),
                          keys_number(keys, "STT_SMJD") + keys_number(keys, "STT_OFFS"), &block->scan_start);
    if (!reader->description.inputs)
        describe(reader, keys, &found);
    return true;
}

/* Some writers pad the data as they do the header, and some do not. */
static bool skip_padding(struct stream *stream, int64_t size_bytes, struct error *error)
{
    if (!stream_peek(stream, max_i64(size_bytes, CARD_BYTES), error))
        return false;
    if (stream->size_bytes < CARD_BYTES || !keys_is_card(stream->data))
        stream_skip(stream, min_i64(size_bytes, stream->size_bytes));
    return true;
}

static void enqueue(struct guppi *guppi, const struct block *block)
{
    int64_t step = block->packet - guppi->last_packet;
    if (guppi->has_read && step > 0) {
        if (guppi->stated_step > 0 && step % guppi->stated_step == 0)
            step = guppi->stated_step;
        guppi->packet_step = guppi->packet_step ? min_i64(guppi->packet_step, step) : step;
    }
    guppi->has_read = true;
    guppi->last_packet = block->packet;
    guppi->queue[guppi->queued++] = *block;
}

/* The offset of the next header's mark within the first `size_bytes`, or -1. */
static int64_t find_mark(const struct reader *reader, int64_t size_bytes)
{
    const struct guppi *guppi = reader->state;
    const struct stream *stream = &reader->stream;
    size_t length = (size_t)min_i64(size_bytes + MARK_BYTES - 1, stream->size_bytes) - 1;
    const uint8_t *found = memmem(stream->data + 1, length, guppi->mark, MARK_BYTES);
    return found ? found - stream->data : -1;
}

static bool skip_damage(struct reader *reader, struct error *error)
{
    struct stream *stream = &reader->stream;
    for (int64_t next = -1; next < 0 && stream->size_bytes > 0;) {
        next = find_mark(reader, stream->size_bytes);
        int64_t size_bytes = next > 0                          ? next
                             : stream->size_bytes > MARK_BYTES ? stream->size_bytes - MARK_BYTES
                                                               : stream->size_bytes;
        reader->faults.counts[FAULT_DAMAGED] += size_bytes;
        stream_skip(stream, size_bytes);
        if (!stream_peek(stream, CARD_BYTES, error))
            return false;
    }
    return true;
}

static bool has_card_at(const struct stream *stream, int64_t offset)
{
    return stream->size_bytes >= offset + CARD_BYTES && keys_is_card(stream->data + offset);
}

static bool read_block(struct reader *reader, struct error *error)
{
    struct guppi *guppi = reader->state;
    struct stream *stream = &reader->stream;
    struct block block = {0};
    struct keys keys = {.has_cards = true};
    bool ok = skip_padding(stream, guppi->padding_bytes, error) && find_end(stream, &keys.size_bytes, error);
    guppi->padding_bytes = 0;
    if (ok && keys.size_bytes == 0)
        return reader_next_file(reader, &guppi->is_at_end, error);
    keys.text = (const char *)stream->data;
    if (!ok || !read_header(reader, &keys, &block, error)) {
        if (guppi->mark[0] && error->kind == ERROR_INPUT) {
            error->kind = ERROR_NONE;
            return skip_damage(reader, error);
        }
        error_prefix(error, "byte %" PRId64, stream->offset);
        return false;
    }
    memcpy(guppi->mark, stream->data, MARK_BYTES);
    int64_t alignment = keys_number(&keys, "DIRECTIO") != 0 ? DIRECT_IO_BYTES : 1;
    int64_t header_bytes = round_up(keys.size_bytes, alignment), end = header_bytes + block.size_bytes;
    int64_t padded_end = round_up(end, alignment);
    if (!stream_peek(stream, stream->is_live ? end : padded_end + CARD_BYTES, error))
        return false;
    bool is_followed =
        stream->size_bytes == end || has_card_at(stream, end) || has_card_at(stream, padded_end);
    if (!is_followed && find_mark(reader, end) >= keys.size_bytes) /* the block is short */
        return skip_damage(reader, error);
    guppi->queue[guppi->queued] = block; /* a first header describes the file, even with no data */
    if (stream->size_bytes < end)
        return reader_next_file(reader, &guppi->is_at_end, error);
    block.chunk = chunk_hold(stream->chunk);
    block.data = stream->data + header_bytes;
    enqueue(guppi, &block);
    stream_skip(stream, end);
    guppi->padding_bytes = padded_end - end;
    return true;
}

static bool fill_queue(struct reader *reader, struct error *error)
{
    struct guppi *guppi = reader->state;
    int most = !reader->stream.is_live ? AHEAD_BLOCKS : guppi->packet_step || guppi->stated_step ? 1 : 2;
    while (!guppi->is_at_end && guppi->queued < most &&
           (guppi->queued < 2 || reader->stream.held_bytes < AHEAD_MAX_BYTES))
        if (!read_block(reader, error))
            return false;
    return true;
}

static int64_t scale(int64_t packets, int64_t spectra, int64_t packet_step)
{
    long double scaled = (long double)packets * (long double)spectra / (long double)packet_step + 0.5L;
    return scaled < 0x1p60L ? (int64_t)scaled : 1ll << 60;
}

/* False if the block's packets cannot be turned into spectra; *start is then its scan's. */
static bool find_start(const struct guppi *guppi, const struct block *block, struct instant *start)
{
    int64_t fresh = block->spectra - block->overlap, step = guppi->packet_step;
    int64_t packets = block->packet - (block->scan_packet <= block->packet ? block->scan_packet : 0);
    if (step == 0 && guppi->stated_step > 0)
        step = guppi->stated_step;
    if (step == 0 && guppi->packet_bytes > 0)
        step = block->size_bytes / max_i64(block->spectra, 1) * fresh / guppi->packet_bytes;
    *start = block->scan_start;
    start->spectra = step ? scale(packets, fresh, step) : 0;
    return step != 0 || packets == 0;
}

static bool open_guppi(struct reader *reader, struct error *error)
{
    struct guppi *guppi = reader->state;
    if (!fill_queue(reader, error))
        return false;
    reader->is_empty = guppi->queued == 0;
    static const char empty[] = "it has no complete GUPPI block; it is cut short, or its BLOCSIZE is wrong";
    if (reader->is_empty && !(reader->description.inputs ? reader_decline(reader, error, empty)
                                                         : FAIL(error, ERROR_INPUT, empty)))
        return false;
    const struct block *first = &guppi->queue[0];
    struct description *description = &reader->description;
    description->has_start = first->has_scan_start;
    description->counter = first->packet;
    description->is_counter_obscure = !find_start(guppi, first, &description->start);
    return true;
}

/* Moves on to a block that belongs to a later scan, which counts its packets afresh. */
static bool enter_scan(struct reader *reader, const struct block *block)
{
    struct guppi *guppi = reader->state;
    const struct description *whole = &reader->description;
    struct instant start;
    int64_t spectrum;
    if (!whole->has_start || !block->has_scan_start ||
        block->scan_start.second <= guppi->previous.scan_start.second || !find_start(guppi, block, &start) ||
        !instant_distance(whole->start, start, whole->sample_rate_hz, &spectrum) ||
        spectrum < guppi->spectrum)
        return false;
    guppi->spectrum = spectrum;
    guppi->skipped = 0;
    return true;
}

/* Moves past the blocks that were lost before queue[0], and past the spectra that it repeats. */
static void enter_block(struct reader *reader)
{
    struct guppi *guppi = reader->state;
    const struct block *block = &guppi->queue[0], *previous = &guppi->previous;
    int64_t packets = block->packet - previous->packet;
    guppi->skipped = previous->spectra ? block->overlap : 0;
    if (!previous->spectra || (packets <= 0 && enter_scan(reader, block)))
        return;
    if (packets < 0 || (packets == 0 && guppi->packet_step))
        reader->faults.counts[FAULT_BACKWARDS]++;
    else if (guppi->packet_step && packets / guppi->packet_step > 1)
        guppi->spectrum += scale(packets / guppi->packet_step - 1, previous->spectra - previous->overlap, 1);
}

static bool next_guppi(struct reader *reader, struct piece *piece, struct error *error)
{
    struct guppi *guppi = reader->state;
    const struct description *shape = &reader->description;
    piece->spectra = 0;
    if (!fill_queue(reader, error))
        return false;
    if (guppi->queued == 0)
        return true;
    if (guppi->antenna == 0)
        enter_block(reader);
    const struct block *block = &guppi->queue[0];
    int64_t group_bytes = shape->polarisations * description_sample_bits(shape) / 8;
    int64_t spectrum_stride = block->is_time_major ? block->size_bytes / block->spectra : group_bytes;
    int64_t channel_stride = block->is_time_major ? group_bytes : block->spectra * group_bytes;
    *piece = (struct piece){.chunk = chunk_hold(block->chunk),
                            .data = block->data + guppi->antenna * shape->channels * channel_stride +
                                    guppi->skipped * spectrum_stride,
                            .spectrum = guppi->spectrum,
                            .spectra = block->spectra - guppi->skipped,
                            .first_input = guppi->antenna * shape->polarisations,
                            .groups = 1,
                            .members = shape->polarisations,
                            .spectrum_stride = spectrum_stride,
                            .channel_stride = channel_stride,
                            .has_peers = (guppi->antenna + 1) * shape->polarisations < shape->inputs};
    guppi->antenna++;
    if (piece->has_peers)
        return true;
    guppi->antenna = 0;
    guppi->spectrum += piece->spectra;
    guppi->previous = *block;
    chunk_release(block->chunk);
    memmove(guppi->queue, guppi->queue + 1, (size_t)--guppi->queued * sizeof guppi->queue[0]);
    return true;
}

static void close_guppi(struct reader *reader)
{
    struct guppi *guppi = reader->state;
    for (int i = 0; i < guppi->queued; i++)
        chunk_release(guppi->queue[i].chunk);
}

const struct format guppi_format = {.name = "guppi",
                                    .state_bytes = sizeof(struct guppi),
                                    .open = open_guppi,
                                    .next = next_guppi,
                                    .close = close_guppi};
