/* A stage of packed samples in shared memory, and reading it as the tensor cores' fragments.
 *
 * A stage is lines of 16-byte pieces, as they lie in the input. With the inputs innermost, a line is one
 * spectrum of every operand, and ldmatrix transposes it. Otherwise a line is one run of time. The pieces of a
 * line are swizzled, so that 8 lines meet no bank twice. Padding would do that too, but a copy whose target
 * is not aligned to 32 bytes fetches each sector twice. */
#pragma once

#include "kernels/wgmma.h"
#include "kernels/xengine/native/jobs.h"

constexpr int OPERAND_PIECES = TILE * SAMPLE_BYTES / 16, OPERAND_LINES = TILE / RUN_INPUTS;
constexpr int PIECES =
    HAS_INPUTS_INNERMOST ? OPERANDS * OPERAND_PIECES : STAGE_SPECTRA * RUN_INPUTS * SAMPLE_BYTES / 16;
constexpr int LINES = HAS_INPUTS_INNERMOST ? STAGE_SPECTRA : OPERANDS * OPERAND_LINES;
constexpr int PITCH_BYTES = 16 * (PIECES + PIECES % 2), PACKED_BYTES = LINES * PITCH_BYTES;

INLINE uint32_t line_swizzle(uint32_t line)
{
    constexpr int PLACES = PITCH_BYTES % 128 == 0 ? 8 : PITCH_BYTES % 64 == 0 ? 4 : 2;
    return line / (8 / PLACES) % PLACES * 16;
}

INLINE uint32_t piece_place(uint32_t line, uint32_t piece)
{
    return line * PITCH_BYTES + (16 * piece ^ line_swizzle(line));
}

/* A warp reads 16 rows over one step. A lane gets 8 spectra of two rows: with g = lane / 4, rows g and g + 8,
 * or 2g and 2g + 1 where these share a word. The order of the spectra does not matter to a sum, so long as
 * all rows agree. */
constexpr bool PAIRS_ROWS = HAS_INPUTS_INNERMOST ? BITS == 4 : RUN_INPUTS == 2;

INLINE int fragment_row(int g, int half)
{
    return PAIRS_ROWS ? 2 * g + half : g + 8 * half;
}

struct packed {
    uint32_t words[BITS];
};

/* `block` counts 16 rows, on through the operands. */
INLINE struct packed read_packed(uint32_t stage, uint32_t block, int step)
{
    const uint32_t lane = thread_index() % 32;
    struct packed packed;
#pragma unroll
    for (int n = 0; n < SAMPLE_BYTES; n++) {
        uint32_t place =
            HAS_INPUTS_INNERMOST ? piece_place(lane, block * SAMPLE_BYTES + n) + 32 * step * PITCH_BYTES
            : RUN_INPUTS == 2    ? piece_place(8 * block + lane % 8, 4 * (SAMPLE_BYTES * step + n) + lane / 8)
            : BITS == 8          ? piece_place(16 * block + 8 * n + lane % 8, 4 * step + lane / 8)
                                 : piece_place(16 * block + lane % 16, 2 * step + lane / 16);
        load_matrices<HAS_INPUTS_INNERMOST>(stage + place, packed.words + 4 * n);
    }
    return packed;
}

/* As the left operand of kernels/mma.h: word n has 4 spectra of the lane's row n % 2. At 4 bits the samples
 * are still packed, and both parts are in `re`. */
struct parts {
    uint32_t re[4], im[4];
};

INLINE struct parts sort_bytes(const struct packed &packed)
{
    struct parts parts;
    const uint32_t *words = packed.words;
#pragma unroll
    for (int n = 0; n < 4; n++) {
        if constexpr (BITS == 4) {
            parts.re[n] =
                PAIRS_ROWS ? permute_bytes(words[n & 2], words[n | 1], n % 2 ? 0x7531 : 0x6420) : words[n];
        } else if constexpr (PAIRS_ROWS) {
            uint32_t turned[4];
            transpose_bytes(words + n / 2 * 4, turned);
            parts.re[n] = turned[n % 2 * 2];
            parts.im[n] = turned[n % 2 * 2 + 1];
        } else {
            const uint32_t *pair = words + n % 2 * 4 + n / 2 * 2;
            parts.re[n] = permute_bytes(pair[0], pair[1], 0x6420);
            parts.im[n] = permute_bytes(pair[0], pair[1], 0x7531);
        }
    }
    return parts;
}

/* Signed bytes. 4-bit parts are multiplied by 16. */
INLINE struct parts unpack_parts(const struct packed &packed)
{
    struct parts parts = sort_bytes(packed);
#pragma unroll
    for (int n = 0; BITS == 4 && n < 4; n++) {
        parts.im[n] = imaginary_parts(parts.re[n]);
        parts.re[n] = real_parts(parts.re[n]);
    }
    return parts;
}

/* R + I and I - R in place of the parts. */
INLINE struct parts fold_parts(const struct packed &packed)
{
    struct parts parts = sort_bytes(packed);
#pragma unroll
    for (int n = 0; n < 4; n++)
        fold(parts.re[n], &parts.re[n], &parts.im[n]);
    return parts;
}
