/* Transposing in the compiler's vectors of 16 bytes, which every 64-bit processor has. */
#pragma once

#include "harness/base/common.h"

#define INLINE static inline __attribute__((always_inline))

enum { VECTOR_BYTES = 16 };
typedef uint8_t bytes_t __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t pairs_t __attribute__((vector_size(VECTOR_BYTES)));

#ifdef __clang__
#define PICK(type, a, b, ...) (bytes_t) __builtin_shufflevector((type)(a), (type)(b), __VA_ARGS__)
#else
#define PICK(type, a, b, ...) (bytes_t) __builtin_shuffle((type)(a), (type)(b), (type){__VA_ARGS__})
#endif

/* Interleaves the samples of the low, or high, halves of two vectors. */
INLINE bytes_t zip_low(bytes_t a, bytes_t b, int64_t sample_bytes)
{
    return sample_bytes == 1 ? PICK(bytes_t, a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)
                             : PICK(pairs_t, a, b, 0, 8, 1, 9, 2, 10, 3, 11);
}

INLINE bytes_t zip_high(bytes_t a, bytes_t b, int64_t sample_bytes)
{
    return sample_bytes == 1
               ? PICK(bytes_t, a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)
               : PICK(pairs_t, a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}

/* Turns `count` vectors of [sample][vector] into [vector][sample]. Each round rotates the bits of every
 * sample's index by one place. */
INLINE void unweave(bytes_t *vectors, int count, int64_t sample_bytes)
{
    int rounds = sample_bytes == 1 ? 4 : 3;
#pragma GCC unroll 4
    for (int round = 0; round < rounds; round++) {
        bytes_t next[VECTOR_BYTES];
#pragma GCC unroll 8
        for (int i = 0; i < count / 2; i++) {
            next[2 * i] = zip_low(vectors[i], vectors[i + count / 2], sample_bytes);
            next[2 * i + 1] = zip_high(vectors[i], vectors[i + count / 2], sample_bytes);
        }
#pragma GCC unroll 16
        for (int i = 0; i < count; i++)
            vectors[i] = next[i];
    }
}
