/* One bit of a radix sort, around a scan: keys with the bit clear go first, and both kinds keep their order.
 * Layout:   uint32 from[length], clear_before[length] -> uint32 to[length].
 * Mapping:  a thread a key.
 * Requires: length is below 2^32. */
#include "kernels/primitives/warp.h"

/* Inverting the sign bit gives signed order. */
INLINE uint32_t is_clear(uint32_t key, int bit)
{
    return ~(key ^ 0x80000000u) >> bit & 1;
}

KERNEL void mark(const GLOBAL uint32_t *from, GLOBAL uint32_t *marks, int64_t length, int bit)
{
    int64_t i = grid_index();
    if (i < length)
        marks[i] = is_clear(from[i], bit);
}

KERNEL void split(const GLOBAL uint32_t *from, const GLOBAL uint32_t *clear_before, GLOBAL uint32_t *to,
                  int64_t length, int bit)
{
    int64_t i = grid_index();
    if (i >= length)
        return;
    int64_t all_clear = (int64_t)clear_before[length - 1] + is_clear(from[length - 1], bit);
    to[is_clear(from[i], bit) ? clear_before[i] : all_clear + i - clear_before[i]] = from[i];
}
