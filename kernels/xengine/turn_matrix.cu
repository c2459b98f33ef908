/* Corner turn into a plain int8 matrix for each channel, unpacking as it goes.
 * Layout: in[spectrum][antenna][channel] -> out[channel][PITCH rows of (antenna, part)][spectrum], with the
 * spectra padded with zeros to a multiple of 512 / BITS. 4-bit parts are multiplied by 16. */
#include "kernels/xengine/words.h"

INLINE void store_column(uint8_t *out, uint32_t column, uint64_t spectrum, uint64_t spectra, uint4 bytes)
{
    uint32_t antenna = column / ROW_BYTES, channel = column % ROW_BYTES / (BITS / 4),
             part = column % (BITS / 4);
    uint64_t length = (spectra + 512 / BITS - 1) / (512 / BITS) * (512 / BITS);
    out += ((uint64_t)channel * PITCH + 2 * antenna + part) * length + spectrum;
    if (BITS == 8) {
        *(uint4 *)out = bytes;
        return;
    }
    *(uint4 *)out =
        make_uint4(real_parts(bytes.x), real_parts(bytes.y), real_parts(bytes.z), real_parts(bytes.w));
    *(uint4 *)(out + length) = make_uint4(imaginary_parts(bytes.x), imaginary_parts(bytes.y),
                                          imaginary_parts(bytes.z), imaginary_parts(bytes.w));
}

#include "kernels/xengine/turn_registers.h"
