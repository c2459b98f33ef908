/* What follows the FFT: parting real input's bins, steering, gains, rounding, and the place in the output. */
#pragma once

#include "kernels/fengine/voltages.h"

#define LIMIT ((1 << (BITS - 1)) - 1)

#if BITS == 4
typedef uint8_t sample;
#else
typedef uint16_t sample;
#endif

/* The parameters that say where a launch writes. Strides are those of xengine_strides. */
#define OUTPUT_PARAMETERS                                                                                   \
    GLOBAL sample *RESTRICT out, GLOBAL uint32_t *clipped, int64_t spectrum_stride, int64_t channel_stride, \
        int64_t station_stride, int64_t pol_stride

#define stream_offset(stream)                                                    \
    ((stream) / BANDS / 2 * station_stride + (stream) / BANDS % 2 * pol_stride + \
     (stream) % BANDS * CHANNELS * channel_stride)

/* exp(2 pi i turns), to 1e-6. */
INLINE cf phasor(float turns)
{
#ifdef __CUDACC__
    float angle = 6.283185307f * (turns - rintf(turns));
    return pair(__cosf(angle), __sinf(angle));
#else
    return pair(cospi(2 * turns), sinpi(2 * turns));
#endif
}

/* exp(2 pi i above / below), to a float's precision. */
INLINE cf exact_phasor(int above, int below)
{
    float half_turns = 2 * (float)above / (float)below;
#ifdef __CUDACC__
    return pair(cospif(half_turns), sinpif(half_turns));
#else
    return pair(cospi(half_turns), sinpi(half_turns));
#endif
}

/* Real input was transformed as half as many complex points. From points k and CHANNELS - k of that, and
 * exp(-pi i k / CHANNELS), this makes twice the bins of the same numbers. */
INLINE void part_bins(cf *point, cf *mirror, cf twiddle)
{
    cf even = pair(point->x + mirror->x, point->y - mirror->y),
       odd = pair(point->y + mirror->y, mirror->x - point->x);
    *point = pair(fmaf(twiddle.x, odd.x, fmaf(-twiddle.y, odd.y, even.x)),
                  fmaf(twiddle.x, odd.y, fmaf(twiddle.y, odd.x, even.y)));
    *mirror = pair(fmaf(2.0f, even.x, -point->x), fmaf(-2.0f, even.y, point->y));
}

/* The factor on a gain that round_bin expects: the whole range of the output is 1. */
#define GAIN_SCALE ((COMPLEX ? 1.0f : 0.5f) / (2 * LIMIT + 1))

/* On CUDA a float that starts at 2^23 or more has its integer in its low bits, and the direction in which
 * a multiply-add rounds does the rest. */
#ifdef __CUDACC__
#define INTEGER_BASE 12582912.0f
#define saturated(value) __saturatef(value)
#define floor_bits(a, b, base) __float_as_uint(__fmaf_rd(a, b, base))
#define count_if_both(a, b, count) __fmaf_ru(a, b, count)
#else
#define INTEGER_BASE 0.0f
#define saturated(value) fmin(fmax(value, 0.0f), 1.0f)
#define floor_bits(a, b, base) (uint32_t)((int)((a) * (b)) + (int)(base))
#define count_if_both(a, b, count) ((count) + ((a) > 0 && (b) > 0))
#endif

/* Rounds the bins of one spectrum. A lost one has no span, and so is zero. */
struct rounder {
    float span, base, unclipped;
    float phase, slope;
};

/* A spectrum past the last is lost. */
INLINE struct rounder rounder_of(GLOBAL const uint32_t *RESTRICT lost,
                                 GLOBAL const struct steering *RESTRICT steering, uint32_t spectra,
                                 uint32_t stream, uint32_t spectrum)
{
    uint32_t segment = min(spectrum, spectra - 1) / SEGMENT, s = spectrum % SEGMENT;
    int is_lost =
        (lost[(int64_t)(stream / BANDS) * segments_of(spectra) + segment] >> s & 1) | (spectrum >= spectra);
    struct rounder rounder = {is_lost ? 0 : (2 * LIMIT + 1) * (1 - 0x1p-22f),
                              INTEGER_BASE - (is_lost ? 0 : LIMIT), INTEGER_BASE, 0, 0};
#if IS_STEERED
    steering += (int64_t)stream * segments_of(spectra) + segment;
    rounder.phase = fmaf((float)s, steering->phase_step, steering->phase);
    rounder.slope = fmaf((float)s, steering->slope_step, steering->slope);
#endif
    return rounder;
}

/* What is not a number clips. */
INLINE sample round_bin(struct rounder *rounder, cf bin, float gain, int channel)
{
#if IS_STEERED
    bin = product(bin,
                  phasor(fmaf((float)(channel - COMPLEX * (CHANNELS / 2)), rounder->slope, rounder->phase)));
#endif
    float re = saturated(fmaf(bin.x, gain, 0.5f)), im = saturated(fmaf(bin.y, gain, 0.5f));
    rounder->unclipped = count_if_both(fmaf(-re, re, re), fmaf(-im, im, im), rounder->unclipped);
    uint32_t re_bits = floor_bits(re, rounder->span, rounder->base),
             im_bits = floor_bits(im, rounder->span, rounder->base);
    return (sample)(BITS == 4 ? re_bits << 4 | (im_bits & 15) : permute_bytes(re_bits, im_bits, 0x40));
}

/* After so many bins. */
INLINE uint32_t clipped_of(const struct rounder *rounder, int bins)
{
    return rounder->span == 0 ? 0 : bins - (int)(rounder->unclipped - INTEGER_BASE);
}

#ifdef __CUDACC__
#define atomic_add_u32(address, value) atomicAdd(address, value)
#else
#define atomic_add_u32(address, value) atomic_add(address, value)
#endif
