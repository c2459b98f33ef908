/* What each signal-processing block must give, worked out plainly in double with the C library's functions.
 */
#pragma once

#include "reference/dsp_block.h"

/* Passes a whole stream of `count` samples through a block. False without memory. */
bool dsp_reference(const struct block *block, const void *const inputs[], void *const outputs[],
                   int64_t count);

/* Inputs that suit a block: positive for logarithms, phase-shift keying for Costas loops, and else noise. */
void dsp_generate(const struct block *block, uint64_t seed, void *const inputs[], int64_t count);
