/* Correlate with Hopper's wgmma. The left operand stays in registers, where it is cheap to vary; only the
 * right one is unpacked into shared memory, a stage ahead of the tensor cores.
 *
 * A 4-bit tile on the diagonal is folded. M = (R + I) R' + (I - R) I' is Re V + Im V, and its transpose is
 * Re V - Im V, so two products over the square give the triangle and none is wasted.
 *
 * Layout:   in as in lines.h -> int64 out[channel][baseline][re, im].
 * Mapping:  a block of 2 TILE threads has TILE x TILE rows of one channel group and one slice of time. A
 * thread loads its two rows of each operand into a ring of registers. In shared memory, each 64 spectra are
 *           TILE swizzled rows of 64 real and 64 imaginary parts; three stages rotate there.
 * Requires: sm_90a; TILE is 64 or 128; under 65,536 spectra in a slice. */
#include "kernels/wgmma.h"
#include "kernels/xengine/lines.h"

#define SIDE ((GROUP_ROWS + TILE - 1) / TILE)
#define OFF_DIAGONAL (SIDE * (SIDE - 1) / 2)
#define PLANE_BYTES (TILE * 128)
#define SLOT_BYTES (PLANE_BYTES * STAGE_STEPS / 2)
#define SLOTS 3

extern __shared__ __align__(1024) uint8_t shared_bytes[];

struct tile {
    const uint8_t *in; /* the slice's first stage */
    int stages, first_i, first_j;
    int64_t first_channel;
};

INLINE int own_row()
{
    return thread_index() / 32 * 16 + thread_index() % 32 / 4;
}

/* A stage past the last repeats it. */
INLINE void load_stage(const struct tile &tile, int first_row, int stage, struct line lines[2])
{
    const uint8_t *in = tile.in + (int64_t)min(stage, tile.stages - 1) * STAGE_BYTES;
    lines[0] = load_line(in + line_offset(first_row + own_row()));
    lines[1] = load_line(in + line_offset(first_row + own_row() + 8));
}

/* Unpacks one step of the right operand, and adds `weight` times its imaginary parts to the column sums. */
INLINE void share_step(uint32_t slot, const struct line lines[2], int step, uint32_t weight,
                       int32_t column_sums[2])
{
    int lane = thread_index() % 32, row = thread_index() / 32 * 16 + lane % 16,
        piece = step % 2 * 2 + lane / 16;
    uint32_t row_address = slot + step / 2 * PLANE_BYTES + row * 128;
    struct fragment fragment = make_fragment(lines, step);
    store_fragment(row_address + (piece ^ lane % 8) * 16, fragment.re);
    store_fragment(row_address + ((piece + 4) ^ lane % 8) * 16, fragment.im);
#pragma unroll
    for (int n = 0; n < 4; n++)
        column_sums[n % 2] = dot4(fragment.im[n], weight, column_sums[n % 2]);
}

/* R + I and I - R as signed bytes. Each part is first raised by 8, so that no carry leaves its byte. */
INLINE void fold(uint32_t packed, uint32_t *sum, uint32_t *difference)
{
    uint32_t re = (packed >> 4 ^ 8 * ONES) & 15 * ONES, im = (packed ^ 8 * ONES) & 15 * ONES;
    *sum = (im + re + 112 * ONES) ^ 128 * ONES;
    *difference = (im + 128 * ONES - re) ^ 128 * ONES;
}

template <bool IS_FOLDED>
INLINE void multiply_step(uint32_t slot, const struct line lines[2], int step, int32_t *re_sums,
                          int32_t *im_sums)
{
    uint64_t re = wgmma_swizzled_rows(slot) + ((step / 2 * PLANE_BYTES + step % 2 * 32) >> 4),
             im = re + (64 >> 4);
    struct fragment a = make_fragment(lines, step);
#pragma unroll
    for (int n = 0; IS_FOLDED && n < 4; n++)
        fold(lines[n % 2].words[2 * step + n / 2], &a.re[n], &a.im[n]);
        /* 8-bit parts need no unpacking, but ptxas serialises wgmmas whose operands come from plain moves. So
         * they go through an operation with a zero that it cannot see through. */
#pragma unroll
    for (int n = 0; BITS == 8 && n < 4; n++) {
        a.re[n] ^= gridDim.y - 1;
        a.im[n] ^= gridDim.y - 1;
    }
    wgmma_pin<4>((int32_t *)a.re);
    wgmma_pin<4>((int32_t *)a.im);
    if (!IS_FOLDED)
        wgmma_pin<4>((int32_t *)a.not_re);
    wgmma_begin();
    wgmma<TILE>(re_sums, a.re, re);
    if (!IS_FOLDED)
        wgmma<TILE>(im_sums, a.im, re);
    wgmma<TILE>(re_sums, a.im, im);
    if (!IS_FOLDED)
        wgmma<TILE>(im_sums, a.not_re, im);
    wgmma_commit();
}

/* Rows of the tile become antennas. Pairs below the diagonal or across channels are dropped. */
INLINE void deliver_rows(const struct tile &tile, int row, int column, int2 visibility, int64_t *out,
                         bool adds)
{
    uint32_t i = tile.first_i + row, j = tile.first_j + column,
             member = GROUP_CHANNELS > 1 ? i / ANTENNAS : 0;
    if (i <= j && j < (member + 1) * ANTENNAS && member < GROUP_CHANNELS &&
        tile.first_channel + member < CHANNELS)
        deliver(out, tile.first_channel + member, i - member * ANTENNAS, j - member * ANTENNAS, visibility,
                adds);
}

INLINE void deliver_folded(const struct tile &tile, const int32_t *sums, int64_t *out, bool adds)
{
    int32_t(*matrix)[TILE + 1] = (int32_t(*)[TILE + 1]) shared_bytes;
#pragma unroll
    for (int n = 0; n < TILE / 2; n++)
        matrix[own_row() + n / 2 % 2 * 8][n / 4 * 8 + thread_index() % 4 * 2 + n % 2] = sums[n];
    sync_block();
#pragma unroll 4
    for (int n = thread_index(); n < TILE * TILE; n += 2 * TILE) {
        int32_t upper = matrix[n / TILE][n % TILE], lower = matrix[n % TILE][n / TILE];
        deliver_rows(tile, n / TILE, n % TILE,
                     make_int2((upper + lower) >> (PART_SHIFT + 1), (upper - lower) >> (PART_SHIFT + 1)), out,
                     adds);
    }
}

INLINE void deliver_pairs(const struct tile &tile, const int32_t *re_sums, const int32_t *im_sums,
                          const int32_t column_sums[2], int64_t *out, bool adds)
{
    int32_t *columns = (int32_t *)shared_bytes;
    int32_t upper = sum_over_row(column_sums[0]), lower = sum_over_row(column_sums[1]);
    if (thread_index() % 4 == 0)
        columns[own_row()] = upper, columns[own_row() + 8] = lower;
    sync_block();
#pragma unroll
    for (int n = 0; n < TILE / 2; n++) {
        int column = n / 4 * 8 + thread_index() % 4 * 2 + n % 2;
        deliver_rows(tile, own_row() + n / 2 % 2 * 8, column,
                     finish_pair(re_sums[n], im_sums[n], columns[column]), out, adds);
    }
}

/* On the diagonal both operands are the same rows, and the registers that this saves lengthen the ring. */
template <bool IS_DIAGONAL> INLINE void correlate_tile(const struct tile &tile, int64_t *out, bool adds)
{
    constexpr bool IS_FOLDED = IS_DIAGONAL && BITS == 4;
    constexpr int LENGTH = IS_DIAGONAL ? RING : 2;
    const uint32_t base = __cvta_generic_to_shared(shared_bytes);
    struct line rows[LENGTH][2], own_columns[LENGTH][2];
    struct line(*columns)[2] = IS_DIAGONAL ? rows : own_columns;
    int32_t re_sums[TILE / 2] = {}, im_sums[TILE / 2] = {}, column_sums[2] = {};

#pragma unroll
    for (int u = 0; u < LENGTH; u++) {
        if (!IS_DIAGONAL)
            load_stage(tile, tile.first_j, u, own_columns[u]);
        if (u + 1 < LENGTH)
            load_stage(tile, tile.first_i, u, rows[u]);
    }
#pragma unroll
    for (int step = 0; step < STAGE_STEPS; step++)
        share_step(base, columns[0], step, ONES, column_sums);

    uint32_t slot = base;
#pragma unroll 1
    for (int first = 0; first < tile.stages; first += LENGTH) {
#pragma unroll
        for (int u = 0; u < LENGTH; u++) {
            int stage = first + u;
            if (stage >= tile.stages)
                break;
            uint32_t next_slot = slot == base + (SLOTS - 1) * SLOT_BYTES ? base : slot + SLOT_BYTES;
            wgmma_publish();
            sync_block();
            load_stage(tile, tile.first_i, stage + LENGTH - 1, rows[(u + LENGTH - 1) % LENGTH]);
            if (!IS_DIAGONAL)
                load_stage(tile, tile.first_j, stage + LENGTH, own_columns[u]);
#pragma unroll
            for (int step = 0; step < STAGE_STEPS; step++) {
                multiply_step<IS_FOLDED>(slot, rows[u], step, re_sums, im_sums);
                /* The next stage is shared in the later half of this one, when its loads have had time. */
#pragma unroll
                for (int next = 2 * step - STAGE_STEPS; next >= 0 && next < 2 * step - STAGE_STEPS + 2;
                     next++)
                    share_step(next_slot, columns[(u + 1) % LENGTH], next, stage + 1 < tile.stages ? ONES : 0,
                               column_sums);
                wgmma_wait<1>();
            }
            slot = next_slot;
        }
    }
    wgmma_wait<0>();
    wgmma_pin<TILE / 2>(re_sums);
    if (!IS_FOLDED)
        wgmma_pin<TILE / 2>(im_sums);
    sync_block();
    if (IS_FOLDED)
        deliver_folded(tile, re_sums, out, adds);
    else
        deliver_pairs(tile, re_sums, im_sums, column_sums, out, adds);
}

/* Blocks come in batches of BATCH (group, slice) jobs: first their tiles off the diagonal, then the shorter
 * ones on it. A small batch shares its input in the L2 cache; a large one ends more evenly. */
KERNEL void __launch_bounds__(2 * TILE, RESIDENT_BLOCKS)
    correlate(const uint8_t *RESTRICT in, int64_t *out, int64_t all_stages, int32_t slices, int32_t adds)
{
    constexpr uint32_t BATCH_BLOCKS = BATCH * (OFF_DIAGONAL + SIDE);
    int job = blockIdx.x / BATCH_BLOCKS * BATCH, index = blockIdx.x % BATCH_BLOCKS, row, column;
    int jobs = min(BATCH, CHANNEL_GROUPS * slices - job);
    if (index < jobs * OFF_DIAGONAL) {
        job += index / max(OFF_DIAGONAL, 1);
        triangle_pair(index % max(OFF_DIAGONAL, 1), SIDE - 1, &row, &column);
        column++;
    } else {
        job += (index - jobs * OFF_DIAGONAL) / SIDE;
        row = column = (index - jobs * OFF_DIAGONAL) % SIDE;
    }
    int64_t group = job / slices, first_stage;
    int stages = find_slice(all_stages, job % slices, slices, &first_stage);
    const struct tile tile = {in + (group * all_stages + first_stage) * STAGE_BYTES, stages, row * TILE,
                              column * TILE, group * GROUP_CHANNELS};
    if (SIDE == 1 || row == column)
        correlate_tile<true>(tile, out, adds);
    else if constexpr (SIDE > 1)
        correlate_tile<false>(tile, out, adds);
}
