#include "harness/recording/decode.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* The most inputs that shuffle_run splits with vectors. */
enum { SPLIT_MEMBERS_MAX = 2 };

/* Threads share a large piece in slices of at least this much. */
enum { SLICE_BYTES = 256 << 10, SLICE_SPECTRA = 256 };

enum {
    NARROW_BYTES = 64,
    FOLDED_ROW_BYTES = 1024,
    FOLDED_RESULT_BYTES = 256 << 10,
    FOLDED_SPECTRA_MIN = 256
};

bool decoder_takes(const struct description *description)
{
    return !description->is_real && (description->bits == 4 || description->bits == 8) &&
           description->encoding.code != CODE_SYMMETRIC;
}

struct decoder *decoder_create(const struct description *description, const struct selection *inputs,
                               const struct selection *channels, struct error *error)
{
    struct decoder *decoder =
        allocate(1, sizeof *decoder + (size_t)description->inputs * sizeof(int32_t), error);
    if (!decoder)
        return NULL;
    decoder->shape = (struct xengine_shape){
        .antennas = inputs->count, .channels = channels->count, .spectra = 0, .bits = description->bits};
    decoder->channels = *channels;
    decoder->recoding = recoding_make(description->bits, description->encoding.code == CODE_OFFSET,
                                      description->encoding.real_nibble == NIBBLE_LOW);
    decoder->fold = 1;
    decoder->all_inputs = description->inputs;
    decoder->all_channels = description->channels;
    memset(decoder->place_of_input, -1, (size_t)description->inputs * sizeof(int32_t));
    for (int32_t place = 0; place < inputs->count; place++)
        decoder->place_of_input[selection_at(inputs, place)] = place;
    return decoder;
}

void decoder_fold(struct decoder *decoder, int64_t span)
{
    const struct xengine_shape *shape = &decoder->shape;
    int64_t row_bytes = shape->channels * shape->bits / 4;
    int64_t most = min_i64(FOLDED_ROW_BYTES / row_bytes,
                           FOLDED_RESULT_BYTES / (xengine_output_values(shape) * (int64_t)sizeof(int64_t)));
    if (span > 0)
        most = min_i64(most, span / FOLDED_SPECTRA_MIN);
    int64_t fold = 1;
    while (2 * fold <= most)
        fold *= 2;
    decoder->fold = row_bytes < NARROW_BYTES && fold * row_bytes >= NARROW_BYTES ? fold : 1;
}

bool decoder_keep_layout(struct decoder *decoder, const struct description *description, bool is_on_host)
{
    bool is_time_major = xengine_is_time_major(&(struct xengine_shape){.layout = description->layout});
    bool pays = is_time_major ? description->members > (is_on_host ? SPLIT_MEMBERS_MAX : 1)
                              : !is_on_host && decoder->fold == 1;
    if (pays && decoder->shape.antennas == decoder->all_inputs)
        decoder->shape.layout = description->layout;
    return decoder->shape.layout != LAYOUT_TIME_INPUT_CHANNEL;
}

struct xengine_shape decoder_folded_shape(const struct decoder *decoder, int64_t spectra)
{
    const struct xengine_shape *shape = &decoder->shape;
    return (struct xengine_shape){.antennas = shape->antennas,
                                  .channels = shape->channels * decoder->fold,
                                  .spectra = divide_up(spectra, decoder->fold),
                                  .bits = shape->bits,
                                  .layout = shape->layout};
}

void decoder_add_unfolded(const struct decoder *decoder, const int64_t *folded, int64_t *sums)
{
    int64_t values = xengine_output_values(&decoder->shape);
    for (int64_t part = 0; part < decoder->fold; part++)
        for (int64_t i = 0; i < values; i++)
            sums[i] += folded[part * values + i];
}

static bool is_complete(const struct decoder *decoder, const struct batch *batch)
{
    int64_t rows = 0;
    for (const struct piece *piece = batch->pieces; piece < batch->pieces + batch->piece_count; piece++)
        rows += piece->spectra * piece->groups * piece->members;
    return rows == batch->spectra * decoder->all_inputs;
}

/* True if the piece is laid out as the output is. */
static bool is_ready(const struct decoder *decoder, const struct piece *piece)
{
    const struct xengine_shape *shape = &decoder->shape;
    return shape->antennas == decoder->all_inputs && shape->channels == decoder->all_channels &&
           piece->groups * piece->members == shape->antennas &&
           piece->spectrum_stride == xengine_spectrum_bytes(shape) &&
           (shape->layout == LAYOUT_TIME_CHANNEL_INPUT ||
            (shape->layout == LAYOUT_TIME_INPUT_CHANNEL && decoder->fold == 1 &&
             (shape->channels == 1 || piece->channel_stride == shape->bits / 4)));
}

const uint8_t *decode_in_place(const struct decoder *decoder, const struct batch *batch)
{
    const struct piece *piece = batch->pieces;
    bool is_plain = batch->piece_count == 1 && !piece->frame_spectra && !decoder->recoding.flip &&
                    !decoder->recoding.swaps_nibbles && batch->spectra % decoder->fold == 0 &&
                    is_ready(decoder, piece);
    return is_plain ? piece->data + piece->skipped_spectra * piece->spectrum_stride : NULL;
}

/* Copies `count` spectra of a piece that has the output's layout, in the longest runs that the selection
 * leaves. */
static void copy_slice(const struct decoder *decoder, const struct piece *piece, int64_t first, int64_t count,
                       int64_t batch_spectra, uint8_t *samples)
{
    struct xengine_shape shape = decoder->shape;
    shape.spectra = batch_spectra;
    bool is_time_major = xengine_is_time_major(&shape);
    int64_t sample_bytes = shape.bits / 4, channel_bytes = xengine_strides(&shape).channel * sample_bytes;
    for (int64_t group = 0; group < piece->groups; group++)
        for (int64_t done = 0; done < count; done += is_time_major ? 1 : count) {
            const uint8_t *from = piece->data + group * piece->group_stride +
                                  (piece->skipped_spectra + first + done) * piece->spectrum_stride;
            uint8_t *to = samples + xengine_sample_index(&shape, piece->spectrum + first + done,
                                                         piece->first_input + group * piece->members, 0) *
                                        sample_bytes;
            for (const struct range *range = decoder->channels.ranges;
                 range < decoder->channels.ranges + decoder->channels.range_count; range++)
                for (int64_t channel = 0, run = is_time_major ? range->count : 1; channel < range->count;
                     channel += run, to += run * channel_bytes)
                    recode(&decoder->recoding, to, from + (range->first + channel) * piece->channel_stride,
                           (is_time_major ? run : count) * piece->members * sample_bytes);
        }
}

/* Returns how many spectra it did, which is fewer if a frame or a fold ends. */
static int64_t decode_slice(const struct decoder *decoder, const struct piece *piece, int64_t first,
                            int64_t count, uint8_t *samples)
{
    const struct xengine_shape *shape = &decoder->shape;
    int64_t sample_bytes = shape->bits / 4, row_bytes = shape->channels * sample_bytes;
    int64_t spectrum_bytes = shape->antennas * row_bytes;
    int64_t at = piece->skipped_spectra + first, frame = piece->frame_spectra ? at / piece->frame_spectra : 0;
    at -= frame * piece->frame_spectra;
    if (piece->frame_spectra)
        count = min_i64(count, piece->frame_spectra - at);
    const uint8_t *from = piece->data + frame * piece->frame_stride + at * piece->spectrum_stride;
    if (is_ready(decoder, piece)) {
        recode(&decoder->recoding, samples + (piece->spectrum + first) * spectrum_bytes, from,
               count * spectrum_bytes);
        return count;
    }
    int64_t within = (piece->spectrum + first) & (decoder->fold - 1);
    uint8_t *to = samples + (piece->spectrum + first - within) * spectrum_bytes + within * row_bytes;
    bool is_folded = decoder->fold > 1;
    if (is_folded)
        count = min_i64(count, decoder->fold - within);
    bool is_one_row = is_folded && piece->spectrum_stride == shape->channels * piece->channel_stride &&
                      shape->channels == decoder->all_channels;
    for (int64_t group = 0; group < piece->groups; group++) {
        struct shuffle shuffle = {.recoding = &decoder->recoding,
                                  .sample_bytes = sample_bytes,
                                  .spectra = is_one_row ? 1 : count,
                                  .members = piece->members,
                                  .from_spectrum_stride = piece->spectrum_stride,
                                  .from_channel_stride = piece->channel_stride,
                                  .to = to,
                                  .to_spectrum_stride = is_folded ? row_bytes : spectrum_bytes,
                                  .to_row_stride = decoder->fold * row_bytes,
                                  .rows =
                                      decoder->place_of_input + piece->first_input + group * piece->members};
        for (int i = 0; i < decoder->channels.range_count; i++) {
            const struct range *range = &decoder->channels.ranges[i];
            shuffle.from = from + group * piece->group_stride + range->first * piece->channel_stride;
            shuffle.channels = is_one_row ? count * range->count : range->count;
            shuffle_run(&shuffle);
            shuffle.to += range->count * sample_bytes;
        }
    }
    return count;
}

/* Slices keep the rows that are being gathered in the cache, and give each thread a part. */
static int64_t slice_spectra(const struct decoder *decoder, const struct piece *piece)
{
    int64_t spectrum_bytes = piece->groups * piece->members * decoder->all_channels * decoder->shape.bits / 4;
    int64_t least = piece->channel_stride > piece->spectrum_stride ? SLICE_SPECTRA : 1;
    return piece->spectra * spectrum_bytes <= SLICE_BYTES
               ? piece->spectra
               : round_up(divide_up(SLICE_BYTES, spectrum_bytes), least);
}

void decode_samples(const struct decoder *decoder, const struct batch *batch, uint8_t *samples)
{
    int64_t spectrum_bytes = xengine_spectrum_bytes(&decoder->shape);
    int64_t filled = is_complete(decoder, batch) ? batch->spectra / decoder->fold * decoder->fold : 0;
    memset(samples + filled * spectrum_bytes, 0,
           (size_t)((round_up(batch->spectra, decoder->fold) - filled) * spectrum_bytes));
#pragma omp parallel
    {
        /* A thread takes a span of time, so that no two write to one cache line but at its ends. */
        int64_t share = divide_up(batch->spectra, omp_get_num_threads()),
                start = share * omp_get_thread_num();
        for (size_t i = 0; i < batch->piece_count; i++) {
            struct piece piece = batch->pieces[i];
            if (piece.frame_spectra == 1) { /* such frames are spectra with a longer stride */
                piece.spectrum_stride = piece.frame_stride;
                piece.frame_spectra = 0;
            }
            int64_t end = min_i64(piece.spectra, start + share - piece.spectrum);
            int64_t first = max_i64(0, start - piece.spectrum), step = slice_spectra(decoder, &piece);
            if (decoder->shape.layout != LAYOUT_TIME_INPUT_CHANNEL && !is_ready(decoder, &piece))
                copy_slice(decoder, &piece, first, end - first, batch->spectra, samples);
            else
                while (first < end)
                    first += decode_slice(decoder, &piece, first, min_i64(step, end - first), samples);
        }
    }
}

static void set_bits(uint64_t *words, int64_t first, int64_t end)
{
    for (int64_t word = first / 64; word * 64 < end; word++) {
        int64_t low = max_i64(first - word * 64, 0), high = min_i64(end - word * 64, 64);
        words[word] |= ~0ull >> (64 - (high - low)) << low;
    }
}

static int64_t count_common_bits(const uint64_t *a, const uint64_t *b, int64_t words)
{
    int64_t count = 0;
    for (int64_t i = 0; i < words; i++)
        count += __builtin_popcountll(a[i] & b[i]);
    return count;
}

static void count_pairs(const struct decoder *decoder, const struct batch *batch, uint64_t *masks,
                        int64_t *totals, int64_t *partial)
{
    int64_t inputs = decoder->shape.antennas, words = divide_up(batch->spectra, 64);
    for (const struct piece *piece = batch->pieces; piece < batch->pieces + batch->piece_count; piece++)
        for (int32_t i = 0; i < piece->groups * piece->members; i++) {
            int32_t place = decoder->place_of_input[piece->first_input + i];
            if (place < 0)
                continue;
            set_bits(masks + place * words, piece->spectrum, piece->spectrum + piece->spectra);
            totals[place] += piece->spectra;
        }
    for (int64_t i = 0; i < inputs; i++)
        for (int64_t j = i; j < inputs; j++)
            *partial++ += max_i64(totals[i], totals[j]) == batch->spectra || !totals[i] || !totals[j]
                              ? min_i64(totals[i], totals[j])
                              : count_common_bits(masks + i * words, masks + j * words, words);
}

bool decode_count_valid(const struct decoder *decoder, const struct batch *batch, struct valid_counts *counts,
                        struct error *error)
{
    if (is_complete(decoder, batch)) {
        counts->whole += batch->spectra;
        return true;
    }
    size_t inputs = (size_t)decoder->shape.antennas;
    if (!counts->partial)
        counts->partial = allocate((size_t)xengine_baselines(&decoder->shape), sizeof(int64_t), error);
    uint64_t *masks = allocate(inputs * (size_t)divide_up(batch->spectra, 64), sizeof *masks, error);
    int64_t *totals = allocate(inputs, sizeof *totals, error);
    bool ok = counts->partial && masks && totals;
    if (ok)
        count_pairs(decoder, batch, masks, totals, counts->partial);
    free(masks);
    free(totals);
    return ok;
}
