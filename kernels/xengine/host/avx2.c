/* The strip kernel in AVX2. A lane holds two spectra: as bytes with 16-bit sums for 4-bit samples, and as
 * 16-bit words with 32-bit sums for 8-bit ones. */
#include "kernels/xengine/host/strip.h"

#if HOST_IS_X86
#include <immintrin.h>

#define TARGET __attribute__((target("avx2")))
enum { VECTOR_BYTES = 32, TILE_MAX = 3 };
typedef uint32_t vector __attribute__((vector_size(VECTOR_BYTES), may_alias));

static inline int depth_of(int bits)
{
    (void)bits;
    return 2;
}

static inline bool has_short_sums(int bits)
{
    return bits == 4;
}

static inline TARGET __m256i load_twice(const uint8_t *bytes)
{
    return _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)bytes));
}

static inline TARGET void load_planes(int bits, const uint8_t *samples, int64_t stride_bytes,
                                      vector planes[PLANES])
{
    /* Each half of the vector gets 8 bytes of both spectra, and then interleaves their samples. */
    __m256i halves = (__m256i)_mm256_shuffle_pd((__m256d)load_twice(samples),
                                                (__m256d)load_twice(samples + stride_bytes), 12);
    if (bits == 4) {
        __m128i order = _mm_setr_epi8(0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15);
        vector biased = (vector)_mm256_shuffle_epi8(halves, _mm256_broadcastsi128_si256(order)) ^ 0x88888888;
        planes[0] = biased >> 4 & 0x0F0F0F0F;
        planes[1] = biased & 0x0F0F0F0F;
    } else {
        __m128i order = _mm_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15);
        __m256i pairs = _mm256_shuffle_epi8(halves, _mm256_broadcastsi128_si256(order));
        planes[0] = (vector)_mm256_srai_epi16(_mm256_slli_epi16(pairs, 8), 8);
        planes[1] = (vector)_mm256_srai_epi16(pairs, 8);
    }
    planes[2] = (vector)_mm256_add_epi16((__m256i)planes[0], (__m256i)planes[1]);
}

static inline TARGET vector ones(void)
{
    return (vector)_mm256_set1_epi8(1);
}

static inline TARGET vector dot(int bits, vector sum, vector a, vector b)
{
    if (bits == 4)
        return (vector)_mm256_add_epi16((__m256i)sum, _mm256_maddubs_epi16((__m256i)a, (__m256i)b));
    return sum + (vector)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

#include "kernels/xengine/host/strip_body.h"

const struct strip_kernel strip_avx2 = {VECTOR_BYTES, TILE_MAX, {{16, 2}, {8, 2}}, add_strip};
#endif
