/* v0.1: the plain way. The corner turn unpacks each sample as it moves it.
 *
 * The input has one byte a sample, in[spectrum][antenna][channel]. The corner turn reorders it so that time
 * runs fastest. The correlation then sums V(i,j) = x_i conj(x_j) over time, for each channel and each pair of
 * antennas i <= j (a baseline), into out[channel][baseline][re, im].
 *
 * ANTENNAS, CHANNELS and BLOCK_SIZE, a power of two, are compiled in. The prelude gives CUDA's keywords
 * spellings that OpenCL can share: KERNEL, GLOBAL, SHARED, thread_index(), block_index(), sync_block(). */
#include "kernels/prelude.h"

#define BASELINES ((int64_t)ANTENNAS * (ANTENNAS + 1) / 2)

struct sample {
    int8_t re, im;
};

/* The real part is the high nibble and the imaginary part the low one, each from -8 to 7. */
INLINE struct sample unpack(uint8_t packed)
{
    struct sample sample;
    sample.re = (int8_t)packed >> 4;
    sample.im = (int8_t)(packed << 4) >> 4;
    return sample;
}

/* in[spectrum][antenna][channel] -> turned[channel][antenna][spectrum]
 * A thread moves one sample. Neighbouring threads have neighbouring spectra, so their writes coalesce, but
 * their reads are a whole spectrum apart. */
KERNEL void corner_turn(GLOBAL const uint8_t *in, GLOBAL struct sample *turned, int64_t spectra)
{
    uint32_t block = (uint32_t)block_index(),
             blocks_a_row = (uint32_t)((spectra + BLOCK_SIZE - 1) / BLOCK_SIZE);
    uint32_t row = block / blocks_a_row;
    int channel = row / ANTENNAS, antenna = row % ANTENNAS;
    int64_t spectrum = (int64_t)(block % blocks_a_row) * BLOCK_SIZE + thread_index();
    if (spectrum < spectra) {
        uint8_t packed = in[(spectrum * ANTENNAS + antenna) * CHANNELS + channel];
        turned[row * spectra + spectrum] = unpack(packed);
    }
}

/* A block has one channel, with all 6 baselines of 3 antennas. 32-bit sums hold under 2^24 spectra. */
KERNEL void BLOCK_LIMIT(BLOCK_SIZE)
    correlate(GLOBAL const struct sample *RESTRICT turned, GLOBAL int64_t *RESTRICT out, int64_t spectra)
{
    SHARED int32_t block_re[BASELINES][BLOCK_SIZE], block_im[BASELINES][BLOCK_SIZE];
    int thread = thread_index();
    int64_t channel = block_index();

    /* Each thread sums a stripe of neighbouring spectra. */
    int stripe = ((int)spectra + BLOCK_SIZE - 1) / BLOCK_SIZE;
    int start = min(thread * stripe, (int)spectra), length = min(stripe, (int)spectra - start);
    GLOBAL const struct sample *samples = turned + channel * ANTENNAS * spectra + start;
    int32_t re[BASELINES] = {0}, im[BASELINES] = {0};
#pragma unroll 16
    for (int s = 0; s < length; s++) {
        struct sample x[ANTENNAS];
        for (int i = 0; i < ANTENNAS; i++)
            x[i] = samples[i * spectra + s];
        for (int i = 0, baseline = 0; i < ANTENNAS; i++)
            for (int j = i; j < ANTENNAS; j++, baseline++) {
                re[baseline] += x[i].re * x[j].re + x[i].im * x[j].im;
                im[baseline] += x[i].im * x[j].re - x[i].re * x[j].im;
            }
    }

    /* A tree adds the threads' sums: at each level the first half takes over those of the second. */
    for (int baseline = 0; baseline < BASELINES; baseline++) {
        block_re[baseline][thread] = re[baseline];
        block_im[baseline][thread] = im[baseline];
    }
    sync_block();
    for (int width = BLOCK_SIZE / 2; width > 0; width /= 2) {
        if (thread < width)
            for (int baseline = 0; baseline < BASELINES; baseline++) {
                block_re[baseline][thread] += block_re[baseline][thread + width];
                block_im[baseline][thread] += block_im[baseline][thread + width];
            }
        sync_block();
    }
    if (thread < BASELINES) {
        out[2 * (channel * BASELINES + thread)] = block_re[thread][0];
        out[2 * (channel * BASELINES + thread) + 1] = block_im[thread][0];
    }
}
