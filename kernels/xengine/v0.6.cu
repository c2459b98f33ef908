/* v0.6: a block for each baseline, so that any number of antennas fits.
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
 * The input is a matrix with a row a spectrum and a column an (antenna, channel). A block moves a tile of it,
 * TILE_SPECTRA by TILE_COLUMNS, through shared memory. */
#define COLUMNS (ANTENNAS * CHANNELS)
#define TILES_ACROSS ((COLUMNS + TILE_COLUMNS - 1) / TILE_COLUMNS)

KERNEL void corner_turn(GLOBAL const uint8_t *RESTRICT in, GLOBAL uint8_t *RESTRICT turned, int64_t spectra)
{
    SHARED uint8_t tile[TILE_SPECTRA][TILE_COLUMNS];
    int64_t first_spectrum = (int64_t)((uint32_t)block_index() / TILES_ACROSS) * TILE_SPECTRA;
    uint32_t first_column = (uint32_t)block_index() % TILES_ACROSS * TILE_COLUMNS;

    /* Neighbouring threads go along a row, so their reads coalesce. */
    for (uint32_t n = thread_index(); n < TILE_SPECTRA * TILE_COLUMNS; n += BLOCK_SIZE) {
        uint32_t y = n / TILE_COLUMNS, x = n % TILE_COLUMNS;
        int64_t spectrum = first_spectrum + y;
        uint32_t column = first_column + x;
        if (spectrum < spectra && column < COLUMNS)
            tile[y][x] = in[spectrum * COLUMNS + column];
    }
    sync_block();

    /* Now they go down a column, so their writes coalesce too. */
    for (uint32_t n = thread_index(); n < TILE_SPECTRA * TILE_COLUMNS; n += BLOCK_SIZE) {
        uint32_t y = n % TILE_SPECTRA, x = n / TILE_SPECTRA;
        int64_t spectrum = first_spectrum + y;
        uint32_t column = first_column + x, antenna = column / CHANNELS, channel = column % CHANNELS;
        if (spectrum < spectra && column < COLUMNS)
            turned[(channel * ANTENNAS + antenna) * spectra + spectrum] = tile[y][x];
    }
}

#define RUN_SPECTRA (1 << 23) /* a 32-bit sum holds this many products of at most 128 */

/* A block has one channel of one baseline, so the array may have any size. */
KERNEL void correlate(GLOBAL const uint8_t *RESTRICT turned, GLOBAL int64_t *RESTRICT out, int64_t spectra)
{
    SHARED int64_t block_re[BLOCK_SIZE], block_im[BLOCK_SIZE];
    int thread = thread_index();
    int64_t channel = (uint32_t)block_index() % CHANNELS, baseline = (uint32_t)block_index() / CHANNELS;

    /* Baselines run (0,0), (0,1), ... (1,1), ... so antenna i begins ANTENNAS - i of them. */
    int i = 0, rest = (int)baseline;
    for (; rest >= ANTENNAS - i; i++)
        rest -= ANTENNAS - i;
    int j = i + rest;

    /* Each thread sums a stripe of neighbouring spectra, in runs that 32 bits can hold. */
    int64_t stripe = (spectra + BLOCK_SIZE - 1) / BLOCK_SIZE, end = min((thread + 1) * stripe, spectra);
    int64_t re = 0, im = 0;
    for (int64_t start = thread * stripe; start < end; start += RUN_SPECTRA) {
        GLOBAL const uint8_t *samples_i = turned + (channel * ANTENNAS + i) * spectra + start;
        GLOBAL const uint8_t *samples_j = turned + (channel * ANTENNAS + j) * spectra + start;
        int length = (int)min(end - start, (int64_t)RUN_SPECTRA);
        int32_t run_re = 0, run_im = 0;
        for (int s = 0; s < length; s++) {
            struct sample x_i = unpack(samples_i[s]), x_j = unpack(samples_j[s]);
            run_re += x_i.re * x_j.re + x_i.im * x_j.im;
            run_im += x_i.im * x_j.re - x_i.re * x_j.im;
        }
        re += run_re;
        im += run_im;
    }

    /* A tree adds the threads' sums: at each level the first half takes over those of the second. */
    block_re[thread] = re;
    block_im[thread] = im;
    sync_block();
    for (int width = BLOCK_SIZE / 2; width > 0; width /= 2) {
        if (thread < width) {
            block_re[thread] += block_re[thread + width];
            block_im[thread] += block_im[thread + width];
        }
        sync_block();
    }
    if (thread == 0) {
        out[2 * (channel * BASELINES + baseline)] = block_re[0];
        out[2 * (channel * BASELINES + baseline) + 1] = block_im[0];
    }
}
