/* The tensor-core kernels' preferred layout: [channel group][stage][row][128 bytes].
 *
 * A line of 128 bytes is one input over one stage of time: 128 packed 4-bit samples, or the real parts of 64
 * 8-bit samples and then their imaginary parts. The last stage ends in zeros. A group is GROUP_CHANNELS
 * channels, more than one where several small arrays share a tile; its rows are (channel, antenna). Odd rows
 * have their halves exchanged, so that reading half of two neighbouring rows meets no bank twice. */
#pragma once

#include "kernels/xengine/forms.h"
#include "kernels/xengine/tensor.h"

#define LINE_BYTES 128
#define STAGE_SPECTRA (512 / BITS)
#define STAGE_STEPS (STAGE_SPECTRA / 32) /* a step is the 32 spectra of one tensor-core instruction */
#define GROUP_ROWS (GROUP_CHANNELS * ANTENNAS)
#define CHANNEL_GROUPS ((CHANNELS + GROUP_CHANNELS - 1) / GROUP_CHANNELS)
#define STAGE_BYTES (GROUP_ROWS * LINE_BYTES)

/* A lane's quarter of a line. The order of spectra within a stage does not matter to a sum, so long as all
 * rows agree; each lane therefore takes whole vectors, wherever its fragment would have them. */
struct line {
    uint32_t words[8];
};

/* Where a byte of a row is within a stage. */
INLINE uint32_t line_place(uint32_t row, uint32_t byte)
{
    return row * LINE_BYTES + (byte ^ row % 2 * 64);
}

/* Where 16 spectra of one part of an input go. A 4-bit sample is all part 0. */
INLINE uint4 *turned_piece(uint8_t *turned, uint64_t spectra, uint64_t spectrum, uint32_t antenna,
                           uint32_t channel, uint32_t part)
{
    uint64_t stages = (spectra + STAGE_SPECTRA - 1) / STAGE_SPECTRA;
    turned += (channel / GROUP_CHANNELS * stages + spectrum / STAGE_SPECTRA) * STAGE_BYTES;
    return (uint4 *)(turned + line_place(channel % GROUP_CHANNELS * ANTENNAS + antenna,
                                         part * 64 + spectrum % STAGE_SPECTRA));
}

INLINE struct line load_line(const uint8_t *RESTRICT stage, uint32_t row)
{
    uint32_t place = line_place(row, thread_index() % 4 * 16);
    uint4 low = *(const uint4 *)(stage + place), high = *(const uint4 *)(stage + (place ^ 64));
    return {{low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w}};
}

/* Four spectra's parts. Each step has two such words. */
INLINE uint32_t line_re(const struct line &line, int word)
{
    return BITS == 4 ? real_parts(line.words[word]) : line.words[word];
}

INLINE uint32_t line_im(const struct line &line, int word)
{
    return BITS == 4 ? imaginary_parts(line.words[word]) : line.words[(word + 4) % 8];
}

/* One step of rows g and g + 8, as the left operands of kernels/mma.h. */
struct fragment {
    uint32_t re[4], im[4], not_re[4];
};

INLINE struct fragment make_fragment(const struct line lines[2], int step)
{
    struct fragment fragment;
#pragma unroll
    for (int n = 0; n < 4; n++) {
        fragment.re[n] = line_re(lines[n % 2], 2 * step + n / 2);
        fragment.im[n] = line_im(lines[n % 2], 2 * step + n / 2);
        fragment.not_re[n] = complement(fragment.re[n]);
    }
    return fragment;
}
