/* Corner turn: each thread unpacks one sample as it moves it.
 * Layout: packed in[spectrum][antenna][channel] -> sample out[channel][antenna][spectrum]. */
#include "kernels/xengine/turn_direct.h"

KERNEL void corner_turn(GLOBAL const uint8_t *in, GLOBAL struct sample *out, int64_t spectra)
{
    int64_t from, to;
    if (find_sample(spectra, &from, &to))
        out[to] = unpack(in[from]);
}
