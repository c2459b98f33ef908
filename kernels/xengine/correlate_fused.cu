/* Correlate straight from the input, with no corner turn: a thread loads one word from each of 4 spectra,
 * transposes them in registers, and sums 4 spectra at once with dot4.
 * Layout:   in[spectrum][antenna][channel] -> added to out[channel][visibility][re, im]. In the other
 *           layouts it gathers each word from single bytes.
 * Mapping:  a block has a GROUP x GROUP tile of antenna pairs, WORDS neighbouring words of each row, and
 *           every slices-th run of 4 DEPTH spectra. Its threads are DEPTH deep and WORDS wide.
 * Requires: a block sums under 65,536 spectra, so that 32-bit sums hold. */
#include "kernels/xengine/forms.h"
#include "kernels/xengine/words.h"

#define GROUPS ((ANTENNAS + GROUP - 1) / GROUP)
#define TILES (GROUPS * (GROUPS + 1) / 2)
#define STRIPS ((ROW_WORDS + WORDS - 1) / WORDS)
#define DEPTH (BLOCK_SIZE / WORDS)
#define SUMS (GROUP * GROUP * 2 * WORD_CHANNELS) /* of a thread, as [i][j][re, im][channel] */

/* With one group, the tile is the whole matrix and only its upper triangle is computed. */
#define is_computed(i, j, part) (GROUPS > 1 || (i) + (part) <= (j))

/* The word that a row of the default layout would have. A channel past the last repeats it. */
INLINE uint32_t gather_word(GLOBAL const uint8_t *RESTRICT spectrum, int64_t spectra, int antenna, int word)
{
    if (HAS_CHANNELS_INNERMOST)
        return load_word(spectrum + (int64_t)antenna * ROW_BYTES, word);
    uint32_t bytes = 0;
#pragma unroll
    for (int n = 0; n < 4; n++) {
        int channel = min(word * WORD_CHANNELS + n / SAMPLE_BYTES, CHANNELS - 1);
        bytes |= (uint32_t)spectrum[sample_offset(spectra, 0, antenna, channel) + n % SAMPLE_BYTES] << 8 * n;
    }
    return bytes;
}

/* `count` of the 4 spectra exist. An antenna past the last repeats it, and its sums are dropped. */
INLINE void load_group(GLOBAL const uint8_t *RESTRICT spectrum, int64_t spectra, int first_antenna, int word,
                       int count, uint32_t transposed[GROUP][4])
{
#pragma unroll
    for (int i = 0; i < GROUP; i++) {
        int antenna = min(first_antenna + i, ANTENNAS - 1);
        uint32_t words[4];
#pragma unroll
        for (int s = 0; s < 4; s++)
            words[s] = s < count
                           ? gather_word(spectrum + sample_offset(spectra, s, 0, 0), spectra, antenna, word)
                           : 0;
        transpose_bytes(words, transposed[i]);
    }
}

INLINE void add_spectra(GLOBAL const uint8_t *RESTRICT spectrum, int64_t spectra, int first_i, int first_j,
                        int word, int count, int32_t sums[SUMS])
{
    uint32_t rows[GROUP][4], columns[GROUP][4];
    load_group(spectrum, spectra, first_i, word, count, rows);
    load_group(spectrum, spectra, first_j, word, count, columns);
#pragma unroll
    for (int pair = 0; pair < GROUP * GROUP; pair++)
#pragma unroll
        for (int channel = 0; channel < WORD_CHANNELS; channel++) {
            int i = pair / GROUP, j = pair % GROUP, re = 2 * pair * WORD_CHANNELS + channel,
                im = re + WORD_CHANNELS;
            uint32_t a_re = channel_re(rows[i], channel), a_im = channel_im(rows[i], channel);
            uint32_t b_re = channel_re(columns[j], channel), b_im = channel_im(columns[j], channel);
            if (is_computed(i, j, 0))
                sums[re] = dot4(a_re, b_re, dot4(a_im, b_im, sums[re]));
            if (is_computed(i, j, 1)) /* the product is subtracted, because -128 has no negative */
                sums[im] = dot4(a_im, b_re, sums[im] - dot4(a_re, b_im, 0));
        }
}

KERNEL void BLOCK_LIMIT(BLOCK_SIZE)
    correlate(GLOBAL const uint8_t *RESTRICT in, GLOBAL sum_t *out, int64_t spectra)
{
    SHARED int32_t block_sums[SUMS][WORDS];
    int thread = thread_index(), first_i = 0, first_j = 0;
    for (int n = thread; n < SUMS * WORDS; n += BLOCK_SIZE)
        block_sums[n / WORDS][n % WORDS] = 0;
    sync_block();

    uint32_t block = (uint32_t)block_index();
    int first_word = block / TILES % STRIPS * WORDS, word = first_word + thread % WORDS;
    int64_t slice = block / TILES / STRIPS, slices = (uint32_t)block_count() / TILES / STRIPS;
    if (GROUPS > 1) {
        triangle_pair(block % TILES, GROUPS, &first_i, &first_j);
        first_i *= GROUP;
        first_j *= GROUP;
    }

    if (thread < DEPTH * WORDS && word < ROW_WORDS) {
        int32_t sums[SUMS] = {0};
        int64_t s = 4 * (slice * DEPTH + thread / WORDS);
        for (; s + 4 <= spectra; s += 4 * DEPTH * slices)
            add_spectra(in + sample_offset(spectra, s, 0, 0), spectra, first_i, first_j, word, 4, sums);
        if (s < spectra)
            add_spectra(in + sample_offset(spectra, s, 0, 0), spectra, first_i, first_j, word,
                        (int)(spectra - s), sums);
#pragma unroll
        for (int n = 0; n < SUMS; n++)
            if (is_computed(n / (2 * WORD_CHANNELS) / GROUP, n / (2 * WORD_CHANNELS) % GROUP,
                            n / WORD_CHANNELS % 2))
                atomic_add_shared(&block_sums[n][thread % WORDS], sums[n]);
    }
    sync_block();

    /* In the output's order, so that neighbouring threads add to neighbouring words. */
    for (int n = thread; n < SUMS * WORDS; n += BLOCK_SIZE) {
        int part = n % 2, pair = n / 2 % (GROUP * GROUP), lane = n / (2 * GROUP * GROUP);
        int i = first_i + pair / GROUP, j = first_j + pair % GROUP,
            channel = first_word * WORD_CHANNELS + lane;
        int32_t sum =
            block_sums[(2 * pair + part) * WORD_CHANNELS + lane % WORD_CHANNELS][lane / WORD_CHANNELS];
        if (i + part > j || j >= ANTENNAS || channel >= CHANNELS)
            continue;
        GLOBAL sum_t *at = out + 2 * (channel * VISIBILITIES + visibility_place(i, j)) + part;
        sum >>= PRODUCT_SHIFT;
        atomic_add_sum(at, IS_XGPU_ORDER && part ? -sum : sum);
        if (has_both_conjugates(i, j))
            atomic_add_sum(at - 2, sum);
    }
}
