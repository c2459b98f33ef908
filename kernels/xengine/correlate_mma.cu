/* Correlate on int8 tensor cores with mma.sync. Operands go from global memory straight into fragments; warps
 * that need the same rows meet in the L1 cache, so there is no shared memory and no barrier.
 *
 * Layout:   in as in lines.h -> out[channel][visibility][re, im].
 * Mapping:  a warp has 32 x 32 antenna pairs of one channel and one slice of time.
 * Requires: sm_80; GROUP_CHANNELS is 1; under 65,536 spectra in a slice. */
#include "kernels/mma.h"
#include "kernels/xengine/deliver.h"
#include "kernels/xengine/lines.h"

#define SIDE ((ANTENNAS + 31) / 32)
#define TILES (SIDE * (SIDE + 1) / 2)
#define BAND 3

/* Tiles go down the columns of a band of rows, so that neighbouring warps share rows and columns. */
INLINE void find_tile(int index, int *row, int *column)
{
    for (int top = 0;; top += BAND)
        for (*column = top; *column < SIDE; ++*column) {
            int height = min(*column - top + 1, BAND);
            *row = top + index;
            if (index < height)
                return;
            index -= height;
        }
}

struct sums {
    int32_t re[2][4][4], im[2][4][4], columns[4];
};

INLINE void add_stage(const struct line rows[4], const struct line columns[4], struct sums &sums)
{
#pragma unroll
    for (int step = 0; step < STAGE_STEPS; step++) {
        const struct fragment a[2] = {make_fragment(rows, step), make_fragment(rows + 2, step)};
#pragma unroll
        for (int n = 0; n < 4; n++) {
            uint32_t re0 = line_re(columns[n], 2 * step), re1 = line_re(columns[n], 2 * step + 1);
            uint32_t im0 = line_im(columns[n], 2 * step), im1 = line_im(columns[n], 2 * step + 1);
            sums.columns[n] = dot4(im0, ONES, dot4(im1, ONES, sums.columns[n]));
#pragma unroll
            for (int m = 0; m < 2; m++) {
                mma_fragment(sums.re[m][n], a[m].re, re0, re1);
                mma_fragment(sums.im[m][n], a[m].im, re0, re1);
            }
#pragma unroll
            for (int m = 0; m < 2; m++) {
                mma_fragment(sums.re[m][n], a[m].im, im0, im1);
                mma_fragment(sums.im[m][n], a[m].not_re, im0, im1);
            }
        }
    }
}

KERNEL void __launch_bounds__(BLOCK_SIZE, 384 / BLOCK_SIZE)
    correlate(const uint8_t *RESTRICT in, sum_t *out, int64_t all_stages, int32_t slices)
{
    int64_t warp = block_index() * (BLOCK_SIZE / 32) + thread_index() / 32, channel = warp / TILES / slices,
            first_stage;
    if (channel >= CHANNELS)
        return;
    int stages = find_slice(all_stages, warp / TILES % slices, slices, &first_stage);
    int g = thread_index() % 32 / 4, t = thread_index() % 4, tile_row, tile_column;
    find_tile(warp % TILES, &tile_row, &tile_column);
    int first_i = 32 * tile_row + g, first_j = 32 * tile_column;
    in += (channel * all_stages + first_stage) * STAGE_BYTES;

    struct sums sums = {};
#pragma unroll 1
    for (int stage = 0; stage < stages; stage++, in += STAGE_BYTES) {
        struct line rows[4], columns[4];
#pragma unroll
        for (int n = 0; n < 4; n++) {
            rows[n] = load_line(in, min(first_i + 8 * n, ANTENNAS - 1));
            columns[n] = load_line(in, min(first_j + g + 8 * n, ANTENNAS - 1));
        }
        add_stage(rows, columns, sums);
    }

#pragma unroll
    for (int n = 0; n < 4; n++) {
        int32_t own_column = sum_over_row(sums.columns[n]);
#pragma unroll
        for (int odd = 0; odd < 2; odd++) {
            int32_t column_sum = __shfl_sync(~0u, own_column, 4 * (2 * t + odd));
#pragma unroll
            for (int m = 0; m < 4; m++) {
                int i = first_i + 8 * m, j = first_j + 8 * n + 2 * t + odd, at = 2 * (m % 2) + odd;
                deliver_if(i <= j && j < ANTENNAS, out + 2 * channel * VISIBILITIES, i, j, 0,
                           finish_pair(sums.re[m / 2][n][at], sums.im[m / 2][n][at], column_sum));
            }
        }
    }
}
