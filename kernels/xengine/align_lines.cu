/* Copy lines of any length so that each starts at a multiple of 16 bytes, and ends in zeros.
 * Layout:   in[lines][line_bytes] -> out[lines][line_bytes, rounded up to 16].
 * Mapping:  a thread writes 16 bytes, from the aligned words that hold them.
 * Requires: `in` is aligned to 4 bytes. */
#include "kernels/prelude.h"

/* The last word may be cut short, and a caller's memory ends there. */
INLINE uint32_t read_word(const uint32_t *RESTRICT in, int64_t index, int64_t in_bytes)
{
    if (4 * index + 4 <= in_bytes)
        return in[index];
    uint32_t word = 0;
    for (int64_t at = 4 * index; at < in_bytes; at++)
        word |= (uint32_t)((const uint8_t *)in)[at] << at % 4 * 8;
    return word;
}

KERNEL void align(const uint32_t *RESTRICT in, uint4 *RESTRICT out, int64_t lines, int64_t line_bytes)
{
    const uint64_t thread = block_index() * blockDim.x + thread_index(), pieces = (line_bytes + 15) / 16;
    const int64_t line = thread / pieces, offset = thread % pieces * 16, start = line * line_bytes + offset;
    if (line >= lines)
        return;
    const int skipped = start % 4, size_bytes = (int)min(line_bytes - offset, (int64_t)16);
    uint32_t words[5];
#pragma unroll
    for (int n = 0; n < 5; n++)
        words[n] = 4 * n - skipped < size_bytes ? read_word(in, start / 4 + n, lines * line_bytes) : 0;
#pragma unroll
    for (int n = 0; n < 4; n++)
        words[n] = __funnelshift_r(words[n], words[n + 1], 8 * skipped) &
                   __funnelshift_lc(~0u, 0, 8 * max(size_bytes - 4 * n, 0));
    out[thread] = make_uint4(words[0], words[1], words[2], words[3]);
}
