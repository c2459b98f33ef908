/* A corner turn in registers. The input is a matrix of bytes with a row a spectrum. The including file
 * defines store_column(out, column, spectrum, spectra, bytes), which takes 16 spectra of one column. Mapping:
 * a thread reads TURN_WORDS words from each of 16 spectra and transposes them with byte permutes. DOWN
 * neighbouring lanes follow each other in time, so that together they write whole lines. */
#pragma once

#include "kernels/xengine/vectors.h"

#define DOWN (32 / BITS)
#define ACROSS ((uint32_t)((SPECTRUM_BYTES + 4 * TURN_WORDS - 1) / (4 * TURN_WORDS)))

KERNEL void corner_turn(const uint8_t *RESTRICT in, uint8_t *RESTRICT out, int64_t spectra)
{
    uint64_t thread = block_index() * blockDim.x + thread_index();
    int64_t stage_start = thread / DOWN / ACROSS * DOWN * 16, first = stage_start + thread % DOWN * 16;
    int first_column = thread / DOWN % ACROSS * 4 * TURN_WORDS;
    if (stage_start >= spectra)
        return;

    uint32_t words[16][TURN_WORDS];
    int count = (int)min(spectra - first, 16ll);
#pragma unroll
    for (int s = 0; s < 16; s++)
        load_vector<TURN_WORDS, SPECTRUM_BYTES>(in + (first + s) * SPECTRUM_BYTES, first_column, s < count,
                                                words[s]);

#pragma unroll
    for (int w = 0; w < TURN_WORDS; w++) {
        uint32_t turned[4][4];
#pragma unroll
        for (int quad = 0; quad < 4; quad++) {
            const uint32_t four[4] = {words[4 * quad][w], words[4 * quad + 1][w], words[4 * quad + 2][w],
                                      words[4 * quad + 3][w]};
            transpose_bytes(four, turned[quad]);
        }
#pragma unroll
        for (int n = 0; n < 4; n++)
            if (SPECTRUM_BYTES % (4 * TURN_WORDS) == 0 || first_column + 4 * w + n < SPECTRUM_BYTES)
                store_column(out, first_column + 4 * w + n, first, spectra,
                             make_uint4(turned[0][n], turned[1][n], turned[2][n], turned[3][n]));
    }
}
