/* The polyphase filter of RUN consecutive spectra, for a column of COLUMN_POINTS points. Each voltage and
 * each weight is loaded once for the whole run. */
#pragma once

#include "kernels/fengine/voltages.h"

#define RUN_FRAMES (RUN + TAPS - 1)

#if !IS_INTEGER

#define COLUMN_POINTS 1
typedef cf filtered;
typedef float weight;

INLINE void filter_run(GLOBAL const uint8_t *RESTRICT voltages, int64_t first_part,
                       GLOBAL const weight *RESTRICT weights, unsigned column, filtered sums[RUN])
{
    cf points[RUN_FRAMES];
    UNROLL
    for (int frame = 0; frame < RUN_FRAMES; frame++)
        points[frame] = point_at(voltages + frame * (FRAME_PARTS * SAMPLE_BITS / 8), first_part, column);
    UNROLL
    for (int s = 0; s < RUN; s++) {
        sums[s] = pair(0, 0);
        UNROLL
        for (int tap = 0; tap < TAPS; tap++)
            sums[s] = add_weighted(sums[s], points[s + tap], weights_at(weights, tap, column));
    }
}

#else

/* 8-bit voltages are never unpacked. A byte permute pairs each with the next frame's, and one instruction
 * multiplies such a pair by two 16-bit weights. The sums are exact. */
#define COLUMN_POINTS 2
#define TAP_PAIRS ((TAPS + 1) / 2)
typedef float4 filtered;
typedef uint4 weight;

/* The halves of `shorts` times the low or the high two signed bytes. */
INLINE int32_t dot2(uint32_t shorts, uint32_t bytes, int is_high, int32_t sum)
{
#if defined(__CUDACC__) || defined(__NV_CL_C_VERSION)
    if (is_high)
        asm("dp2a.hi.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(shorts), "r"(bytes));
    else
        asm("dp2a.lo.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(shorts), "r"(bytes));
    return sum;
#else
    bytes >>= 16 * is_high;
    return sum + (int16_t)shorts * (int8_t)bytes + (int16_t)(shorts >> 16) * (int8_t)(bytes >> 8);
#endif
}

/* Four parts in two's complement, from `shift` bytes into a word. */
INLINE uint32_t load_parts(GLOBAL const uint32_t *RESTRICT word, unsigned shift)
{
    uint32_t parts = IS_STEERED ? permute_bytes(word[0], word[shift != 0], 0x3210 + 0x1111 * shift) : word[0];
    return CODING == 0 ? parts : parts ^ 0x80808080;
}

INLINE void filter_run(GLOBAL const uint8_t *RESTRICT voltages, int64_t first_part,
                       GLOBAL const weight *RESTRICT weights, unsigned column, filtered sums[RUN])
{
    unsigned shift = IS_STEERED ? first_part & 3 : 0;
    GLOBAL const uint32_t *words = (GLOBAL const uint32_t *)(voltages + (first_part - shift)) + column;
    uint32_t parts[RUN_FRAMES], shorts[4][TAP_PAIRS];
    UNROLL
    for (int frame = 0; frame < RUN_FRAMES; frame++)
        parts[frame] = load_parts(words + frame * (CHANNELS / 2), shift);
    UNROLL
    for (int n = 0; n < TAP_PAIRS; n++) {
        weight four = weights[n * (CHANNELS / 2) + column];
        shorts[0][n] = four.x;
        shorts[1][n] = four.y;
        shorts[2][n] = four.z;
        shorts[3][n] = four.w;
    }
    int32_t starts[4] = {0}; /* centred codes are all a half more than they were taken for */
    UNROLL
    for (int part = 0; CODING == 2 && part < 4; part++) {
        UNROLL
        for (int n = 0; n < TAP_PAIRS; n++)
            starts[part] = dot2(shorts[part][n], 0x0101, 0, starts[part]);
        starts[part] /= 2;
    }
    UNROLL
    for (int s = 0; s < RUN; s++) {
        int32_t sum[4] = {starts[0], starts[1], starts[2], starts[3]};
        UNROLL
        for (int n = 0; n < 4 * TAP_PAIRS; n++) {
            int part = n % 4, frame = s + n / 4 * 2, next = frame + 1 < RUN_FRAMES ? frame + 1 : frame;
            uint32_t paired = permute_bytes(parts[frame], parts[next], part < 2 ? 0x5140 : 0x7362);
            sum[part] = dot2(shorts[part][n / 4], paired, part % 2, sum[part]);
        }
        filtered four = {(float)sum[0], (float)sum[1], (float)sum[2], (float)sum[3]};
        sums[s] = four;
    }
}

#endif
