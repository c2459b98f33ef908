/* The strip kernel in the compiler's generic vectors, for any processor. A lane holds one spectrum. */
#include <string.h>

#include "kernels/xengine/host/strip.h"

#define TARGET
enum { VECTOR_BYTES = 16, TILE_MAX = 3 };
typedef uint32_t vector __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef uint16_t words __attribute__((vector_size(VECTOR_BYTES)));
typedef uint8_t packed __attribute__((vector_size(VECTOR_BYTES / 2)));

static inline int depth_of(int bits)
{
    (void)bits;
    return 1;
}

static inline bool has_short_sums(int bits)
{
    return bits == 4;
}

static inline void load_planes(int bits, const uint8_t *samples, int64_t stride_bytes, vector planes[PLANES])
{
    (void)stride_bytes;
    packed bytes;
    memcpy(&bytes, samples, sizeof bytes);
    if (bits == 4) {
        words biased = __builtin_convertvector(bytes, words) ^ 0x88;
        planes[0] = (vector)(biased >> 4);
        planes[1] = (vector)(biased & 15);
    } else {
        planes[0] = ((vector){bytes[0], bytes[2], bytes[4], bytes[6]} ^ 128) - 128;
        planes[1] = ((vector){bytes[1], bytes[3], bytes[5], bytes[7]} ^ 128) - 128;
    }
    planes[2] = planes[0] + planes[1];
}

static inline vector ones(void)
{
    return (vector){0} + 0x00010001;
}

static inline vector dot(int bits, vector sum, vector a, vector b)
{
    if (bits == 4)
        return (vector)((words)sum + (words)a * (words)b);
    return sum + a * b;
}

#include "kernels/xengine/host/strip_body.h"

const struct strip_kernel strip_portable = {VECTOR_BYTES, TILE_MAX, {{8, 1}, {4, 1}}, add_strip};
