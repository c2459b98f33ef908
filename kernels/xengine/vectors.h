/* Wide reads of the input, for kernels that transpose it in registers. CUDA only. */
#pragma once

#include "kernels/xengine/words.h"

/* Reads COUNT words (1, 2 or 4) from `offset` in a run of LENGTH bytes; bytes past its end read as 0.
 * Runs start at multiples of LENGTH, and `offset` is a multiple of the vector's size. */
template <int COUNT, int64_t LENGTH>
INLINE void load_vector(const uint8_t *run, int offset, bool exists, uint32_t *words)
{
    const uint8_t *at = run + offset;
#pragma unroll
    for (int n = 0; n < COUNT; n++)
        words[n] = 0;
    if (!exists || offset >= LENGTH)
        return;
    if constexpr (COUNT == 4 && LENGTH % 16 == 0) {
        uint4 vector = __ldg((const uint4 *)at);
        words[0] = vector.x, words[1] = vector.y, words[2] = vector.z, words[3] = vector.w;
    } else if constexpr (COUNT == 2 && LENGTH % 8 == 0) {
        uint2 vector = __ldg((const uint2 *)at);
        words[0] = vector.x, words[1] = vector.y;
    } else if constexpr (LENGTH % 4 == 0) {
#pragma unroll
        for (int n = 0; n < COUNT; n++)
            if (offset + 4 * n < LENGTH)
                words[n] = __ldg((const uint32_t *)at + n);
    } else {
#pragma unroll
        for (int n = 0; n < 4 * COUNT; n++)
            if (offset + n < LENGTH)
                words[n / 4] |= (uint32_t)__ldg(at + n) << 8 * (n % 4);
    }
}
