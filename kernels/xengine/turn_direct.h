/* The addressing of a corner turn that gives each thread one sample.
 * Mapping: a block has BLOCK_SIZE neighbouring spectra of one antenna and channel. Writes coalesce; each
 *          read is a whole spectrum away from its neighbour's. */
#pragma once

#include "kernels/xengine/samples.h"

/* False for a thread past the end. */
INLINE bool find_sample(int64_t spectra, int64_t *from, int64_t *to)
{
    uint32_t blocks_a_row = (uint32_t)((spectra + BLOCK_SIZE - 1) / BLOCK_SIZE);
    uint32_t row = (uint32_t)block_index() / blocks_a_row;
    int64_t spectrum = (int64_t)((uint32_t)block_index() % blocks_a_row) * BLOCK_SIZE + thread_index();
    int antenna = row % ANTENNAS, channel = row / ANTENNAS;
    *from = (spectrum * ANTENNAS + antenna) * CHANNELS + channel;
    *to = row * spectra + spectrum;
    return spectrum < spectra;
}
