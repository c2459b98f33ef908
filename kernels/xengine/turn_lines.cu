/* Corner turn into the tensor-core kernels' layout. Samples stay packed.
 * Layout: in[spectrum][antenna][channel] -> out as in lines.h. */
#include "kernels/xengine/lines.h"

INLINE void store_column(uint8_t *out, uint32_t column, uint64_t spectrum, uint64_t spectra, uint4 bytes)
{
    uint32_t antenna = column / ROW_BYTES, channel = column % ROW_BYTES / (BITS / 4),
             part = column % (BITS / 4);
    uint64_t stages = (spectra + STAGE_SPECTRA - 1) / STAGE_SPECTRA;
    out += (channel / GROUP_CHANNELS * stages + spectrum / STAGE_SPECTRA) * STAGE_BYTES;
    uint32_t row = channel % GROUP_CHANNELS * ANTENNAS + antenna;
    *(uint4 *)(out + line_place(row, part * 64 + spectrum % STAGE_SPECTRA)) = bytes;
}

#include "kernels/xengine/turn_registers.h"
