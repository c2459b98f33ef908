/* Correlate a small array with mma.sync, with the corner turn fused in: a block's registers hold the whole
 * matrices of neighbouring channels, so it turns the input through shared memory and reads it only once.
 *
 * Layout:   in[spectrum][antenna][channel] -> added to out[channel][visibility][re, im].
 * Mapping:  a block of 8 warps has STRIP_BYTES of every antenna's row, for one slice of time, in steps of 32
 *           spectra. A warp has an eighth of those channels. An instruction's 16 rows are the real and
 *           imaginary results of 8 antennas.
 * Requires: sm_80; at most 32 antennas; under 65,536 spectra in a slice. */
#include "kernels/mma.h"
#include "kernels/xengine/forms.h"
#include "kernels/xengine/tensor.h"
#include "kernels/xengine/vectors.h"

#define THREADS 256
#define OCTETS ((ANTENNAS + 7) / 8)
#define PAIRS (OCTETS * (OCTETS + 1) / 2)
#define STRIPS ((ROW_BYTES + STRIP_BYTES - 1) / STRIP_BYTES)
#define WARP_BYTES (STRIP_BYTES / 8)
#define WARP_CHANNELS (WARP_BYTES * 4 / BITS)

/* A task is 16 bytes of one antenna in 4 spectra. */
#define PIECES (STRIP_BYTES / 16)
#define LANE_PIECES (PIECES < 4 ? PIECES : 4)
#define TASKS (PIECES * 8 * ANTENNAS)
#define THREAD_TASKS ((TASKS + THREADS - 1) / THREADS)

/* A tile is [byte of the strip][antenna][8 words of 4 spectra]. */
#define COLUMN_WORDS (OCTETS * 64)
#define TILE_WORDS (STRIP_BYTES * COLUMN_WORDS)

/* The place of a word within a column of the tile. Pieces that a warp stores together get different banks. */
INLINE int tile_word(int piece, int antenna, int quad)
{
    return (8 * antenna + quad) ^ ((piece & 1) << 4 | (piece & 2) << 2);
}

struct task {
    int piece, quad, antenna;
};

INLINE struct task find_task(int index)
{
    uint32_t task = thread_index() + index * THREADS, rest = task / (8 * LANE_PIECES);
    return {(int)(rest % (PIECES / LANE_PIECES) * LANE_PIECES + task % LANE_PIECES),
            (int)(task / LANE_PIECES % 8), (int)(rest / (PIECES / LANE_PIECES))};
}

/* `count` spectra exist from `in` on. */
INLINE void load_step(const uint8_t *in, int strip, int count, uint32_t words[THREAD_TASKS][4][4])
{
#pragma unroll
    for (int n = 0; n < THREAD_TASKS; n++) {
        struct task task = find_task(n);
#pragma unroll
        for (int s = 0; s < 4; s++)
            load_vector<4, ROW_BYTES>(in + (4 * task.quad + s) * SPECTRUM_BYTES +
                                          (int64_t)task.antenna * ROW_BYTES,
                                      strip * STRIP_BYTES + 16 * task.piece,
                                      task.antenna < ANTENNAS && 4 * task.quad + s < count, words[n][s]);
    }
}

INLINE void turn_step(const uint32_t words[THREAD_TASKS][4][4], uint32_t *tile)
{
#pragma unroll
    for (int n = 0; n < THREAD_TASKS; n++) {
        struct task task = find_task(n);
        if (task.antenna >= ANTENNAS)
            continue;
        uint32_t *to = tile + 16 * task.piece * COLUMN_WORDS + tile_word(task.piece, task.antenna, task.quad);
#pragma unroll
        for (int w = 0; w < 4; w++) {
            const uint32_t four[4] = {words[n][0][w], words[n][1][w], words[n][2][w], words[n][3][w]};
            uint32_t turned[4];
            transpose_bytes(four, turned);
#pragma unroll
            for (int b = 0; b < 4; b++)
                to[(4 * w + b) * COLUMN_WORDS] = turned[b];
        }
    }
}

struct sums {
    int32_t pairs[PAIRS][4], columns[OCTETS];
};

/* `column` is this lane's first two words of the channel. Rows past the last antenna hold anything. */
INLINE void add_step(const uint32_t *column, struct sums &sums)
{
    uint2 re[OCTETS], im[OCTETS];
#pragma unroll
    for (int m = 0; m < OCTETS; m++) {
        re[m] = *(const uint2 *)(column + 64 * m);
        if (BITS == 8) {
            im[m] = *(const uint2 *)(column + COLUMN_WORDS + 64 * m);
        } else {
            im[m] = make_uint2(imaginary_parts(re[m].x), imaginary_parts(re[m].y));
            re[m] = make_uint2(real_parts(re[m].x), real_parts(re[m].y));
        }
        sums.columns[m] = dot4(im[m].x, ONES, dot4(im[m].y, ONES, sums.columns[m]));
    }
#pragma unroll
    for (int m = 0, pair = 0; m < OCTETS; m++)
#pragma unroll
        for (int n = m; n < OCTETS; n++, pair++) {
            mma_16x8x32(sums.pairs[pair], re[m].x, im[m].x, re[m].y, im[m].y, re[n].x, re[n].y);
            mma_16x8x32(sums.pairs[pair], im[m].x, complement(re[m].x), im[m].y, complement(re[m].y), im[n].x,
                        im[n].y);
        }
}

/* Goes through the warp's own `ordered` buffer, so that neighbouring lanes add to neighbouring words. */
INLINE void add_to_output(const struct sums &sums, int2 *ordered, sum_t *out)
{
    int lane = thread_index() % 32;
#pragma unroll
    for (int n = 0; n < OCTETS; n++) {
        int32_t own_column = sum_over_row(sums.columns[n]);
#pragma unroll
        for (int odd = 0; odd < 2; odd++) {
            int32_t column_sum = __shfl_sync(~0u, own_column, 4 * (2 * (lane % 4) + odd));
#pragma unroll
            for (int m = 0; m <= n; m++) {
                const int32_t *pair = sums.pairs[m * (2 * OCTETS - m - 1) / 2 + n];
                int i = 8 * m + lane / 4, j = 8 * n + 2 * (lane % 4) + odd;
                if (i > j || j >= ANTENNAS)
                    continue;
                int2 value = finish_pair(pair[odd], pair[2 + odd], column_sum),
                     *at = ordered + visibility_place(i, j);
                *at = make_int2(value.x, IS_XGPU_ORDER ? -value.y : value.y);
                if (has_both_conjugates(i, j))
                    at[-1] = value;
            }
        }
    }
    __syncwarp();
    for (int n = lane; n < 2 * VISIBILITIES; n += 32)
        atomic_add_sum(out + n, ((const int32_t *)ordered)[n]);
    __syncwarp();
}

KERNEL void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    correlate(const uint8_t *RESTRICT in, sum_t *out, int64_t spectra)
{
    extern __shared__ __align__(16) uint32_t tiles[]; /* two */
    int strip = blockIdx.x % STRIPS, warp = thread_index() / 32, lane = thread_index() % 32;
    int64_t first_step;
    int steps = find_slice((spectra + 31) / 32, blockIdx.x / STRIPS, gridDim.x / STRIPS, &first_step);
    int left = (int)min(spectra - 32 * first_step, 32ll * steps);
    in += 32 * first_step * SPECTRUM_BYTES;
    int own_word =
        warp * WARP_BYTES * COLUMN_WORDS + tile_word(warp * WARP_BYTES / 16, lane / 4, 2 * (lane % 4));

    struct sums sums[WARP_CHANNELS] = {};
    uint32_t words[THREAD_TASKS][4][4];
    load_step(in, strip, left, words);
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
        uint32_t *tile = tiles + step % 2 * TILE_WORDS;
        turn_step(words, tile);
        in += 32 * SPECTRUM_BYTES;
        left -= 32;
        load_step(in, strip, left, words);
        sync_block();
#pragma unroll
        for (int c = 0; c < WARP_CHANNELS; c++)
            add_step(tile + own_word + c * (BITS / 4) * COLUMN_WORDS, sums[c]);
    }
    sync_block();

#pragma unroll
    for (int c = 0; c < WARP_CHANNELS; c++) {
        int64_t channel = (strip * 8 + warp) * WARP_CHANNELS + c;
        if (channel < CHANNELS)
            add_to_output(sums[c], (int2 *)tiles + warp * VISIBILITIES, out + 2 * channel * VISIBILITIES);
    }
}
