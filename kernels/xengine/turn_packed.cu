/* Corner turn: samples stay packed, which halves what is written and later read.
 * Layout: packed in[spectrum][antenna][channel] -> packed out[channel][antenna][spectrum]. */
#include "kernels/xengine/turn_direct.h"

KERNEL void corner_turn(GLOBAL const uint8_t *in, GLOBAL uint8_t *out, int64_t spectra)
{
    int64_t from, to;
    if (find_sample(spectra, &from, &to))
        out[to] = in[from];
}
