/* Corner turn into the tensor-core kernels' layout. Samples stay packed.
 * Layout: in[spectrum][antenna][channel] or in[spectrum][channel][antenna] -> out as in lines.h. */
#include "kernels/xengine/lines.h"

INLINE void store_column(uint8_t *out, uint32_t column, uint64_t spectrum, uint64_t spectra, uint4 bytes)
{
    uint32_t sample = column / SAMPLE_BYTES;
    uint32_t antenna = HAS_CHANNELS_INNERMOST ? sample / CHANNELS : sample % ANTENNAS;
    uint32_t channel = HAS_CHANNELS_INNERMOST ? sample % CHANNELS : sample / ANTENNAS;
    *turned_piece(out, spectra, spectrum, antenna, channel, column % SAMPLE_BYTES) = bytes;
}

#include "kernels/xengine/turn_registers.h"
