/* Scan, compaction and sorting of 32-bit integers, in plain C. No two arrays may overlap. */
#pragma once

#include <stdint.h>

/* output[i] is the sum of input[0] to input[i - 1], modulo 2^32. */
void scan_reference(const int32_t *input, int32_t *output, int64_t length);

/* Copies the non-zero values in order, and returns their count. */
int64_t compact_reference(const int32_t *input, int32_t *output, int64_t length);

/* Sorts into ascending signed order, a byte a pass. `spare` has room for `length` keys. */
void sort_reference(const int32_t *input, int32_t *output, int32_t *spare, int64_t length);

/* Byte `index` of a key, counted from the lowest, such that unsigned bytes give signed order. */
static inline int sort_byte(int32_t key, int index)
{
    return (int)(((uint32_t)key ^ 0x80000000u) >> 8 * index & 0xFF);
}
