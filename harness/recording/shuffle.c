#include "harness/recording/shuffle.h"

#include <string.h>

#include "harness/base/weave.h"

enum { LINE_BYTES = 64, AHEAD_BYTES = 4096 };

struct recoding recoding_make(int bits, bool is_offset, bool is_real_low)
{
    return (struct recoding){!is_offset ? 0 : bits == 4 ? 0x88 : 0x80, bits == 4 && is_real_low};
}

INLINE bytes_t load(const uint8_t *from, struct recoding recoding)
{
    bytes_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    bytes ^= recoding.flip;
    pairs_t pairs = (pairs_t)bytes;
    return recoding.swaps_nibbles ? (bytes_t)((pairs & 0x0F0F) << 4 | (pairs >> 4 & 0x0F0F)) : bytes;
}

INLINE void store(uint8_t *to, bytes_t bytes)
{
    memcpy(to, &bytes, sizeof bytes);
}

INLINE void recode_with(struct recoding recoding, uint8_t *to, const uint8_t *from, int64_t size_bytes,
                        int64_t ahead_bytes)
{
    int64_t i = 0;
    for (; i + LINE_BYTES <= size_bytes; i += LINE_BYTES) {
        __builtin_prefetch(from + i + ahead_bytes);
#pragma GCC unroll 4
        for (int64_t at = 0; at < LINE_BYTES; at += VECTOR_BYTES)
            store(to + i + at, load(from + i + at, recoding));
    }
    for (; i + VECTOR_BYTES <= size_bytes; i += VECTOR_BYTES)
        store(to + i, load(from + i, recoding));
    for (; i < size_bytes; i++)
        to[i] = (uint8_t)((recoding.swaps_nibbles ? from[i] << 4 | from[i] >> 4 : from[i]) ^ recoding.flip);
}

void recode(const struct recoding *recoding, uint8_t *to, const uint8_t *from, int64_t size_bytes)
{
    if (recoding->swaps_nibbles)
        recode_with((struct recoding){recoding->flip, true}, to, from, size_bytes, AHEAD_BYTES);
    else
        recode_with((struct recoding){recoding->flip, false}, to, from, size_bytes, AHEAD_BYTES);
}

INLINE uint8_t *row_of(const struct shuffle *shuffle, int64_t spectrum, int64_t member)
{
    return shuffle->to + spectrum * shuffle->to_spectrum_stride +
           shuffle->rows[member] * shuffle->to_row_stride;
}

/* Rows of less than a vector: whole vectors are recoded, and then dealt out. */
INLINE void deal_rows(const struct shuffle *shuffle, int64_t row_bytes)
{
    uint8_t stage[1024], *to = row_of(shuffle, 0, 0);
    int64_t total_bytes = shuffle->spectra * row_bytes, stride = shuffle->to_spectrum_stride;
    for (int64_t done = 0; done < total_bytes; done += (int64_t)sizeof stage) {
        int64_t size_bytes = min_i64(total_bytes - done, sizeof stage);
        recode(shuffle->recoding, stage, shuffle->from + done, size_bytes);
#pragma GCC unroll 8
        for (int64_t at = 0; at < size_bytes; at += row_bytes, to += stride)
            memcpy(to, stage + at, (size_t)row_bytes);
    }
}

/* How far on in the file the bytes lie that will be wanted soon. */
INLINE int64_t find_ahead_bytes(const struct shuffle *shuffle)
{
    int64_t row_bytes = shuffle->channels * shuffle->sample_bytes;
    return row_bytes > AHEAD_BYTES ? AHEAD_BYTES : AHEAD_BYTES / row_bytes * shuffle->from_spectrum_stride;
}

INLINE void copy_rows_with(struct shuffle shuffle, struct recoding recoding)
{
    int64_t row_bytes = shuffle.channels * shuffle.sample_bytes;
    int64_t ahead_bytes = find_ahead_bytes(&shuffle);
    for (int64_t spectrum = 0; spectrum < shuffle.spectra; spectrum++)
        recode_with(recoding, row_of(&shuffle, spectrum, 0),
                    shuffle.from + spectrum * shuffle.from_spectrum_stride, row_bytes, ahead_bytes);
}

#ifdef __x86_64__
/* Rows of whole cache lines. With one store a line, more lines are on their way from memory at once. */
__attribute__((target("avx512bw"))) static void copy_lines(struct shuffle shuffle)
{
    typedef uint16_t line_t __attribute__((vector_size(LINE_BYTES)));
    int64_t row_bytes = shuffle.channels * shuffle.sample_bytes, ahead_bytes = find_ahead_bytes(&shuffle);
    uint16_t flip = (uint16_t)(shuffle.recoding->flip * 0x0101);
    bool swaps_nibbles = shuffle.recoding->swaps_nibbles;
    uint8_t *to = row_of(&shuffle, 0, 0);
    const uint8_t *from = shuffle.from;
    for (int64_t n = 0; n < shuffle.spectra;
         n++, to += shuffle.to_spectrum_stride, from += shuffle.from_spectrum_stride)
        for (int64_t at = 0; at < row_bytes; at += LINE_BYTES) {
            line_t line;
            __builtin_prefetch(from + at + ahead_bytes);
            memcpy(&line, from + at, sizeof line);
            line = (swaps_nibbles ? (line & 0x0F0F) << 4 | (line >> 4 & 0x0F0F) : line) ^ flip;
            memcpy(to + at, &line, sizeof line);
        }
}
#endif

static void copy_rows(const struct shuffle *shuffle)
{
    int64_t row_bytes = shuffle->channels * shuffle->sample_bytes;
#ifdef __x86_64__
    if (row_bytes % LINE_BYTES == 0 && __builtin_cpu_supports("avx512bw")) {
        copy_lines(*shuffle);
        return;
    }
#endif
    switch (row_bytes == shuffle->from_spectrum_stride ? row_bytes : 0) {
    case 1:
        deal_rows(shuffle, 1);
        break;
    case 2:
        deal_rows(shuffle, 2);
        break;
    case 4:
        deal_rows(shuffle, 4);
        break;
    case 8:
        deal_rows(shuffle, 8);
        break;
    default:
        if (shuffle->recoding->swaps_nibbles)
            copy_rows_with(*shuffle, (struct recoding){shuffle->recoding->flip, true});
        else
            copy_rows_with(*shuffle, (struct recoding){shuffle->recoding->flip, false});
    }
}

INLINE void move_singly(struct shuffle shuffle, int64_t first_channel, int64_t sample_bytes)
{
    struct recoding recoding = *shuffle.recoding;
    for (int64_t spectrum = 0; first_channel < shuffle.channels && spectrum < shuffle.spectra; spectrum++)
        for (int64_t member = 0; member < shuffle.members; member++) {
            if (shuffle.rows[member] < 0)
                continue;
            const uint8_t *from =
                shuffle.from + spectrum * shuffle.from_spectrum_stride + member * sample_bytes;
            uint8_t *to = row_of(&shuffle, spectrum, member);
            for (int64_t channel = first_channel; channel < shuffle.channels; channel++)
                recode_with(recoding, to + channel * sample_bytes,
                            from + channel * shuffle.from_channel_stride, sample_bytes, 0);
        }
}

/* Two polarisations that alternate within each spectrum. */
INLINE void split_pairs(struct shuffle shuffle, int64_t sample_bytes)
{
    struct recoding recoding = *shuffle.recoding;
    int64_t vector_bytes = shuffle.channels * sample_bytes / VECTOR_BYTES * VECTOR_BYTES;
    for (int64_t spectrum = 0; spectrum < shuffle.spectra; spectrum++) {
        const uint8_t *from = shuffle.from + spectrum * shuffle.from_spectrum_stride;
        uint8_t *first = row_of(&shuffle, spectrum, 0), *second = row_of(&shuffle, spectrum, 1);
        for (int64_t at = 0; at < vector_bytes; at += VECTOR_BYTES) {
            __builtin_prefetch(from + 2 * at + AHEAD_BYTES);
            bytes_t vectors[] = {load(from + 2 * at, recoding), load(from + 2 * at + VECTOR_BYTES, recoding)};
            unweave(vectors, 2, sample_bytes);
            store(first + at, vectors[0]);
            store(second + at, vectors[1]);
        }
    }
    move_singly(shuffle, vector_bytes / sample_bytes, sample_bytes);
}

/* A corner turn passes through two small tiles, because the strides of a file and of the output are often
 * powers of two, at which the cache holds only a few rows. */
enum { TILE_COLUMNS = 256 };
struct tiles {
    _Alignas(LINE_BYTES) uint8_t in[LINE_BYTES * TILE_COLUMNS]; /* [channel][column] */
    uint8_t out[TILE_COLUMNS][LINE_BYTES];                      /* [column][channel] */
};

INLINE void turn_tile(struct tiles *tiles, int64_t channels, int64_t columns, int64_t sample_bytes)
{
    const int side = VECTOR_BYTES / (int)sample_bytes;
    for (int64_t channel = 0; channel < channels; channel += side)
        for (int64_t column = 0; column < columns; column += side) {
            bytes_t vectors[VECTOR_BYTES];
#pragma GCC unroll 16
            for (int i = 0; i < side; i++)
                vectors[i] = load(tiles->in + ((channel + i) * TILE_COLUMNS + column) * sample_bytes,
                                  (struct recoding){0});
            unweave(vectors, side, sample_bytes);
#pragma GCC unroll 16
            for (int i = 0; i < side; i++)
                store(&tiles->out[column + i][channel * sample_bytes], vectors[i]);
        }
}

/* Each channel has its own run of columns; a column is one of the one or two members of a spectrum. */
INLINE void turn(struct shuffle shuffle, int64_t sample_bytes)
{
    struct tiles tiles;
    int64_t all_columns = shuffle.spectra * shuffle.members, shift = shuffle.members - 1;
    for (int64_t channel = 0; channel < shuffle.channels; channel += LINE_BYTES / sample_bytes)
        for (int64_t column = 0; column < all_columns; column += TILE_COLUMNS) {
            int64_t channels = min_i64(shuffle.channels - channel, LINE_BYTES / sample_bytes);
            int64_t columns = min_i64(all_columns - column, TILE_COLUMNS);
            for (int64_t i = 0; i < channels; i++) {
                const uint8_t *from =
                    shuffle.from + (channel + i) * shuffle.from_channel_stride + column * sample_bytes;
                recode(shuffle.recoding, tiles.in + i * TILE_COLUMNS * sample_bytes, from,
                       columns * sample_bytes);
            }
            turn_tile(&tiles, channels, columns, sample_bytes);
            for (int64_t i = 0; i < columns; i++) {
                if (shuffle.rows[i & shift] < 0)
                    continue;
                uint8_t *to = row_of(&shuffle, (column + i) >> shift, i & shift) + channel * sample_bytes;
                if (channels * sample_bytes == LINE_BYTES)
                    memcpy(to, tiles.out[i], LINE_BYTES);
                else
                    memcpy(to, tiles.out[i], (size_t)(channels * sample_bytes));
            }
        }
}

INLINE void run_with(const struct shuffle *shuffle, int64_t sample_bytes)
{
    bool are_channels_adjacent = shuffle->from_channel_stride == shuffle->members * sample_bytes;
    if (shuffle->members == 1 && are_channels_adjacent)
        copy_rows(shuffle);
    else if (shuffle->members <= 2 && !are_channels_adjacent)
        turn(*shuffle, sample_bytes);
    else if (shuffle->members == 2 && shuffle->rows[0] >= 0 && shuffle->rows[1] >= 0)
        split_pairs(*shuffle, sample_bytes);
    else
        move_singly(*shuffle, 0, sample_bytes);
}

void shuffle_run(const struct shuffle *shuffle)
{
    if (shuffle->members <= 2 && shuffle->rows[0] < 0 && shuffle->rows[shuffle->members - 1] < 0)
        return;
    if (shuffle->sample_bytes == 1)
        run_with(shuffle, 1);
    else
        run_with(shuffle, 2);
}
