/* The strip kernel in AVX-512 VNNI. A 32-bit lane holds four spectra as bytes for 4-bit samples, and two as
 * 16-bit words for 8-bit ones. */
#include "kernels/xengine/host/strip.h"

#if HOST_IS_X86
#include <immintrin.h>

#define TARGET __attribute__((target("avx512f,avx512bw,avx512vnni")))
enum { VECTOR_BYTES = 64, TILE_MAX = 4 };
typedef uint32_t vector __attribute__((vector_size(VECTOR_BYTES), may_alias));

static inline int depth_of(int bits)
{
    return bits == 4 ? 4 : 2;
}

static inline bool has_short_sums(int bits)
{
    (void)bits;
    return false;
}

/* Transposes 4 spectra by 16 channels: first in words of 4 channels, then within each quarter. */
static inline TARGET vector load_4_spectra(const uint8_t *samples, int64_t stride_bytes)
{
    __m512i rows = _mm512_castsi128_si512(_mm_loadu_si128((const __m128i *)samples));
    rows = _mm512_inserti32x4(rows, _mm_loadu_si128((const __m128i *)(samples + stride_bytes)), 1);
    rows = _mm512_inserti32x4(rows, _mm_loadu_si128((const __m128i *)(samples + 2 * stride_bytes)), 2);
    rows = _mm512_inserti32x4(rows, _mm_loadu_si128((const __m128i *)(samples + 3 * stride_bytes)), 3);
    __m512i word_order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    __m128i byte_order = _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    return (vector)_mm512_shuffle_epi8(_mm512_permutexvar_epi32(word_order, rows),
                                       _mm512_broadcast_i32x4(byte_order));
}

static inline TARGET vector load_widened(const uint8_t *samples)
{
    return (vector)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)samples));
}

static inline TARGET void load_planes(int bits, const uint8_t *samples, int64_t stride_bytes,
                                      vector planes[PLANES])
{
    if (bits == 4) {
        vector biased = load_4_spectra(samples, stride_bytes) ^ 0x88888888;
        planes[0] = biased >> 4 & 0x0F0F0F0F;
        planes[1] = biased & 0x0F0F0F0F;
    } else {
        __m512i pairs = (__m512i)(load_widened(samples) | load_widened(samples + stride_bytes) << 16);
        planes[0] = (vector)_mm512_srai_epi16(_mm512_slli_epi16(pairs, 8), 8);
        planes[1] = (vector)_mm512_srai_epi16(pairs, 8);
    }
    planes[2] = (vector)_mm512_add_epi16((__m512i)planes[0], (__m512i)planes[1]);
}

static inline TARGET vector ones(void)
{
    return (vector)_mm512_set1_epi8(1);
}

static inline TARGET vector dot(int bits, vector sum, vector a, vector b)
{
    if (bits == 4)
        return (vector)_mm512_dpbusd_epi32((__m512i)sum, (__m512i)a, (__m512i)b);
    return (vector)_mm512_dpwssd_epi32((__m512i)sum, (__m512i)a, (__m512i)b);
}

#include "kernels/xengine/host/strip_body.h"

const struct strip_kernel strip_avx512 = {VECTOR_BYTES, TILE_MAX, {{16, 4}, {16, 2}}, add_strip};
#endif
