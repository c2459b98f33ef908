/* Copy runs of time into the tensor-core kernels' layout. Samples stay packed.
 * Layout:  in with time or polarisation innermost -> out as in lines.h.
 * Mapping: a thread gathers 16 bytes, and 8 neighbouring threads a line. Lines follow each other in time. */
#include "kernels/xengine/lines.h"

KERNEL void corner_turn(const uint8_t *RESTRICT in, uint8_t *RESTRICT out, int64_t spectra)
{
    uint64_t thread = block_index() * blockDim.x + thread_index(),
             stages = (spectra + STAGE_SPECTRA - 1) / STAGE_SPECTRA;
    uint32_t input = thread / 8 / stages, antenna = input % ANTENNAS, channel = input / ANTENNAS;
    uint32_t part = thread % 8 * 16 / STAGE_SPECTRA, words[4] = {};
    int64_t first = thread / 8 % stages * STAGE_SPECTRA + thread % 8 * 16 % STAGE_SPECTRA;
    if (channel >= CHANNELS)
        return;
    in += sample_offset(spectra, first, antenna, channel) + part;
#pragma unroll
    for (int n = 0; n < 16; n++)
        if (n < spectra - first)
            words[n / 4] |= (uint32_t)in[n * RUN_INPUTS * SAMPLE_BYTES] << n % 4 * 8;
    *turned_piece(out, spectra, first, antenna, channel, part) =
        make_uint4(words[0], words[1], words[2], words[3]);
}
