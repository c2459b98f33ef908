/* Where a stream's voltages are, and what they mean (reference/fengine.h). Two parts in turn make a point: a
 * complex sample, or two real ones. So a frame is CHANNELS points either way. */
#pragma once

#include "kernels/complex.h"

#define SEGMENT 32
#define FRAME_PARTS (2 * (int64_t)CHANNELS * INTERLEAVE)

struct steering {
    int64_t first_part;
    float phase, phase_step, slope, slope_step;
};

/* The parameters that say what a launch works on. */
#define JOB_PARAMETERS                                                                        \
    GLOBAL const uint8_t *RESTRICT voltages, GLOBAL const uint32_t *RESTRICT lost,            \
        GLOBAL const struct steering *RESTRICT steering, int64_t row_parts, uint32_t streams, \
        uint32_t spectra

#define segments_of(spectra) (((spectra) + SEGMENT - 1) / SEGMENT)

/* Of the spectrum's own first frame. */
INLINE int64_t first_part_of(GLOBAL const struct steering *RESTRICT steering, int64_t row_parts,
                             uint32_t spectra, uint32_t stream, uint32_t spectrum)
{
#if IS_STEERED
    return steering[(int64_t)stream * segments_of(spectra) + spectrum / SEGMENT].first_part +
           spectrum % SEGMENT * FRAME_PARTS;
#else
    return stream * row_parts + spectrum * FRAME_PARTS;
#endif
}

INLINE float part_at(GLOBAL const uint8_t *RESTRICT voltages, uint64_t part)
{
#if SAMPLE_BITS == 32
    return ((GLOBAL const float *)voltages)[part];
#else
    const int middle = 1 << (SAMPLE_BITS - 1);
#if SAMPLE_BITS == 16
    int code = ((GLOBAL const uint16_t *)voltages)[part];
#else
    int shift = (int)(part % (8 / SAMPLE_BITS)) * SAMPLE_BITS;
    int code = voltages[part / (8 / SAMPLE_BITS)] >> (HIGH_FIRST ? 8 - SAMPLE_BITS - shift : shift) &
               (2 * middle - 1);
#endif
    if (CODING == 0)
        return (float)((code ^ middle) - middle);
    float centred = (float)code - (middle - 0.5f);
    if (SAMPLE_BITS == 1)
        return 2 * centred;
    if (SAMPLE_BITS == 2) /* the odd cubic through the four levels */
        return centred * fmaf(centred * centred, 0.105501667f, 1.973624583f);
    return CODING == 1 ? (float)(code - middle) : centred;
#endif
}

INLINE cf point_at(GLOBAL const uint8_t *RESTRICT voltages, int64_t first_part, unsigned point)
{
    int64_t part = first_part + 2 * (int64_t)INTERLEAVE * point;
    return pair(part_at(voltages, part), part_at(voltages, part + (COMPLEX ? 1 : INTERLEAVE)));
}

/* Of a point's two parts. */
INLINE cf weights_at(GLOBAL const float *RESTRICT weights, int tap, unsigned point)
{
    unsigned at = tap * CHANNELS + point;
    return COMPLEX ? pair(weights[at], weights[at]) : ((GLOBAL const cf *)weights)[at];
}

INLINE cf add_weighted(cf sum, cf point, cf weights)
{
    return pair(fmaf(point.x, weights.x, sum.x), fmaf(point.y, weights.y, sum.y));
}
