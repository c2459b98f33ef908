/* The input's layouts and the output's forms, as reference/xengine.h defines them. */
#pragma once

#include "kernels/xengine/samples.h"

/* A shape leaves these out while they have their defaults. */
#ifndef LAYOUT
#define LAYOUT 0
#endif
#ifndef ORDER
#define ORDER 0
#endif
#ifndef SUM_BITS
#define SUM_BITS 64
#endif

#define SAMPLE_BYTES (BITS / 4)
#define HAS_CHANNELS_INNERMOST (LAYOUT == 0)
#define HAS_INPUTS_INNERMOST (LAYOUT == 1)
#define IS_TIME_MAJOR (LAYOUT <= 1)
#define IS_CHANNEL_MAJOR (LAYOUT == 2 || LAYOUT == 4)
#define RUN_INPUTS (LAYOUT >= 4 ? 2 : 1) /* interleaved in one run of time */

/* Where time is not the slowest axis, the input is runs of time. This is the number of an input's run. */
INLINE uint32_t run_index(uint32_t channel, uint32_t antenna)
{
    return IS_CHANNEL_MAJOR ? channel * (ANTENNAS / RUN_INPUTS) + antenna / RUN_INPUTS
                            : antenna / RUN_INPUTS * CHANNELS + channel;
}

/* Where a sample is, in bytes, among `spectra` spectra. */
INLINE int64_t sample_offset(int64_t spectra, int64_t spectrum, int antenna, int channel)
{
    if (!IS_TIME_MAJOR)
        return ((run_index(channel, antenna) * spectra + spectrum) * RUN_INPUTS + antenna % RUN_INPUTS) *
               SAMPLE_BYTES;
    int within = HAS_CHANNELS_INNERMOST ? antenna * CHANNELS + channel : channel * ANTENNAS + antenna;
    return (spectrum * (ANTENNAS * CHANNELS) + within) * SAMPLE_BYTES;
}

#define IS_XGPU_ORDER (ORDER == 1)
#define VISIBILITIES (BASELINES + (IS_XGPU_ORDER ? ANTENNAS / 2 : 0)) /* of a channel */

#ifdef __OPENCL_VERSION__
#define atomic_add_global atomic_add
#else
#define atomic_add_global atomicAdd
#endif

#if SUM_BITS == 32
typedef int32_t sum_t;
#define atomic_add_sum atomic_add_global
#else
typedef int64_t sum_t;
#define atomic_add_sum atomic_add_i64
#endif

/* The place in a channel of V(i,j), for i <= j; in xGPU's order, that of its conjugate V(j,i). */
INLINE int64_t visibility_place(int i, int j)
{
    if (IS_XGPU_ORDER)
        return (int64_t)(2 * (j >> 1) * ((j >> 1) + 1) + 2 * (j & 1)) + (4 * (i >> 1) + (i & 1));
    return (int64_t)(i * (2 * ANTENNAS - i - 1) >> 1) + j;
}

/* True if the output also has V(i,j) itself, in the place before. */
INLINE bool has_both_conjugates(uint32_t i, uint32_t j)
{
    return IS_XGPU_ORDER && i % 2 == 0 && j == i + 1;
}
