/* Correlate with Hopper's wgmma. TMA fills a ring with packed stages. The left operand goes from there to
 * registers, where it is cheap to vary; only the right one is unpacked into shared memory, a stage ahead.
 *
 * A 4-bit tile on the diagonal is folded. M = (R + I) R' + (I - R) I' is Re V + Im V, and its transpose is
 * Re V - Im V, so two products over the square give the triangle and none is wasted.
 *
 * Layout:   in as in lines.h -> out[channel][visibility][re, im].
 * Mapping:  a block of 2 TILE threads has TILE x TILE rows of one channel group and one slice of time. A
 *           thread handles two rows of each operand. Shared memory holds three unpacked stages, in which each
 *           64 spectra are TILE swizzled rows of 64 real and 64 imaginary parts; then RING packed operands;
 *           then their signals.
 * Requires: sm_90a; TILE is 64 or 128; under 65,536 spectra in a slice. */
#include "kernels/bulk_copy.h"
#include "kernels/wgmma.h"
#include "kernels/xengine/deliver.h"
#include "kernels/xengine/lines.h"

#define SIDE ((GROUP_ROWS + TILE - 1) / TILE)
#define OFF_DIAGONAL (SIDE * (SIDE - 1) / 2)
#define PLANE_BYTES (TILE * LINE_BYTES)
#define SLOT_BYTES (PLANE_BYTES * STAGE_STEPS / 2)
#define SLOTS 3
#define RING_START (SLOTS * SLOT_BYTES)
#define SIGNALS_START (RING_START + RING * PLANE_BYTES)

extern __shared__ __align__(1024) uint8_t shared_bytes[];

struct tile {
    const uint8_t *in; /* the slice's first stage */
    int stages, first_i, first_j;
    int64_t first_channel;
};

INLINE uint32_t shared_address(uint32_t offset)
{
    return __cvta_generic_to_shared(shared_bytes) + offset;
}

INLINE int own_row()
{
    return thread_index() / 32 * 16 + thread_index() % 32 / 4;
}

/* The row and column of a thread's sum n. share_step orders each 8 columns so that the 4 lanes of a row have
 * neighbouring ones, and write whole sectors of the output. */
INLINE int sum_row(int n)
{
    return own_row() + n / 2 % 2 * 8;
}

INLINE int sum_column(int n)
{
    return n / 4 * 8 + n % 2 * 4 + thread_index() % 4;
}

/* A stage takes OPERANDS places in the ring: its rows, and off the diagonal its columns. Rows past the last
 * are not copied, and hold anything. */
template <int OPERANDS> INLINE void request_stage(const struct tile &tile, uint32_t stage)
{
    if (thread_index() != 0 || stage >= tile.stages)
        return;
    uint32_t place = stage % (RING / OPERANDS), signal = shared_address(SIGNALS_START + 8 * place);
    uint32_t to = shared_address(RING_START + place * OPERANDS * PLANE_BYTES);
    uint32_t column_bytes = min(GROUP_ROWS - tile.first_j, TILE) * LINE_BYTES;
    const uint8_t *from = tile.in + (int64_t)stage * STAGE_BYTES;
    signal_expect(signal, column_bytes + (OPERANDS - 1) * PLANE_BYTES);
    bulk_copy(to, from + tile.first_j * LINE_BYTES, column_bytes, signal);
    if (OPERANDS == 2)
        bulk_copy(to + PLANE_BYTES, from + tile.first_i * LINE_BYTES, PLANE_BYTES, signal);
}

template <int OPERANDS> INLINE void await_stage(uint32_t stage)
{
    signal_wait(shared_address(SIGNALS_START + 8 * (stage % (RING / OPERANDS))),
                stage / (RING / OPERANDS) % 2);
}

/* Operand 0 is the columns, and the last is the rows. */
template <int OPERANDS> INLINE void read_stage(uint32_t stage, int operand, struct line lines[2])
{
    const uint8_t *plane =
        shared_bytes + RING_START + (stage % (RING / OPERANDS) * OPERANDS + operand) * PLANE_BYTES;
    lines[0] = load_line(plane, own_row());
    lines[1] = load_line(plane, own_row() + 8);
}

/* Unpacks one step of the right operand, and adds `weight` times its imaginary parts to the column sums. */
INLINE void share_step(uint32_t slot, const struct line lines[2], int step, uint32_t weight,
                       int32_t column_sums[2])
{
    uint32_t lane = thread_index() % 32, place = lane % 4 * 2 + lane / 4 % 2,
             piece = step % 2 * 2 + lane / 16;
    uint32_t row_address =
        slot + step / 2 * PLANE_BYTES + (thread_index() / 32 * 16 + (lane & 8) + place) * LINE_BYTES;
    struct fragment fragment = make_fragment(lines, step);
    store_fragment(row_address + (piece ^ place) * 16, fragment.re);
    store_fragment(row_address + ((piece + 4) ^ place) * 16, fragment.im);
#pragma unroll
    for (int n = 0; n < 4; n++)
        column_sums[n % 2] = dot4(fragment.im[n], weight, column_sums[n % 2]);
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

/* The output of one row of the tile, by column. Columns below the diagonal or in another channel have none.
 */
struct sink {
    sum_t *channel;
    int i, first_j, first, end;
};

INLINE struct sink find_sink(const struct tile &tile, int row, sum_t *out)
{
    int i = tile.first_i + row, member = GROUP_CHANNELS > 1 ? (uint32_t)i / ANTENNAS : 0,
        start = member * ANTENNAS;
    bool exists = member < GROUP_CHANNELS && tile.first_channel + member < CHANNELS;
    return {out + 2 * (tile.first_channel + member) * VISIBILITIES, i - start, tile.first_j - start,
            i - tile.first_j, exists ? start + ANTENNAS - tile.first_j : 0};
}

INLINE void deliver_folded(const struct tile &tile, const int32_t *sums, sum_t *out)
{
    int32_t(*matrix)[TILE + 1] = (int32_t(*)[TILE + 1]) shared_bytes;
#pragma unroll
    for (int n = 0; n < TILE / 2; n++)
        matrix[sum_row(n)][sum_column(n)] = sums[n];
    sync_block();
#pragma unroll 4
    for (int row = thread_index() / 32; row < TILE; row += TILE / 16) {
        struct sink sink = find_sink(tile, row, out);
#pragma unroll
        for (int n = 0; n < TILE / 32; n++) {
            int column = 32 * n + thread_index() % 32;
            if (column < sink.first || column >= sink.end)
                continue;
            int32_t upper = matrix[row][column], lower = matrix[column][row];
            deliver_if(true, sink.channel, sink.i, sink.first_j, column,
                       make_int2((upper + lower) >> (PART_SHIFT + 1), (upper - lower) >> (PART_SHIFT + 1)));
        }
    }
}

INLINE void deliver_pairs(const struct tile &tile, const int32_t *re_sums, const int32_t *im_sums,
                          const int32_t column_sums[2], sum_t *out)
{
    int32_t *columns = (int32_t *)shared_bytes;
    int32_t upper = sum_over_row(column_sums[0]), lower = sum_over_row(column_sums[1]);
    if (thread_index() % 4 == 0)
        columns[own_row()] = upper, columns[own_row() + 8] = lower;
    sync_block();
    const struct sink sinks[2] = {find_sink(tile, own_row(), out), find_sink(tile, own_row() + 8, out)};
#pragma unroll
    for (int n = 0; n < TILE / 2; n++) {
        const struct sink &sink = sinks[n / 2 % 2];
        int column = sum_column(n);
        deliver_if(column >= sink.first && column < sink.end, sink.channel, sink.i, sink.first_j, column,
                   finish_pair(re_sums[n], im_sums[n], columns[column]));
    }
}

/* On the diagonal both operands are the same rows, so the ring holds twice as many stages. */
template <bool IS_DIAGONAL> INLINE void correlate_tile(const struct tile &tile, sum_t *out)
{
    constexpr bool IS_FOLDED = IS_DIAGONAL && BITS == 4;
    constexpr int OPERANDS = IS_DIAGONAL ? 1 : 2, AHEAD = RING / OPERANDS;
    for (int place = 0; thread_index() == 0 && place < AHEAD; place++)
        signal_create(shared_address(SIGNALS_START + 8 * place), 1);
    wgmma_publish();
    sync_block();
    for (int stage = 0; stage < AHEAD; stage++)
        request_stage<OPERANDS>(tile, stage);

    struct line rows[2], columns[2];
    int32_t re_sums[TILE / 2] = {}, im_sums[TILE / 2] = {}, column_sums[2] = {};
    await_stage<OPERANDS>(0);
    read_stage<OPERANDS>(0, 0, columns);
    read_stage<OPERANDS>(0, OPERANDS - 1, rows);
#pragma unroll
    for (int step = 0; step < STAGE_STEPS; step++)
        share_step(shared_address(0), columns, step, ONES, column_sums);

    uint32_t slot = 0;
#pragma unroll 1
    for (int stage = 0; stage < tile.stages; stage++) {
        /* The last stage shares itself again, to no effect, so that the loop has no branch. */
        uint32_t next = min(stage + 1, tile.stages - 1), next_slot = (slot + 1) % SLOTS;
        wgmma_publish();
        sync_block(); /* this stage is unpacked, and its place in the ring is free */
#pragma unroll
        for (int step = 0; step < STAGE_STEPS; step++) {
            multiply_step<IS_FOLDED>(shared_address(slot * SLOT_BYTES), rows, step, re_sums, im_sums);
            if (step == 0)
                request_stage<OPERANDS>(tile, stage + AHEAD);
            /* The next stage is shared in the later half of this one. The order is delicate: ptxas serialises
             * the wgmmas of some others, and says so under --ptxas-options=-v (C7513). */
            if (step == STAGE_STEPS / 2 - 1) {
                await_stage<OPERANDS>(next);
                read_stage<OPERANDS>(next, 0, columns);
            }
#pragma unroll
            for (int n = 2 * step - STAGE_STEPS; n >= 0 && n < 2 * step - STAGE_STEPS + 2; n++)
                share_step(shared_address(next_slot * SLOT_BYTES), columns, n, next > stage ? ONES : 0,
                           column_sums);
            if (step == STAGE_STEPS - 1 && !IS_DIAGONAL)
                read_stage<OPERANDS>(next, 1, rows);
            wgmma_wait<1>();
        }
        if (IS_DIAGONAL)
            rows[0] = columns[0], rows[1] = columns[1];
        slot = next_slot;
    }
    wgmma_wait<0>();
    wgmma_pin<TILE / 2>(re_sums);
    if (!IS_FOLDED)
        wgmma_pin<TILE / 2>(im_sums);
    sync_block();
    if (IS_FOLDED)
        deliver_folded(tile, re_sums, out);
    else
        deliver_pairs(tile, re_sums, im_sums, column_sums, out);
}

/* Blocks come in batches of BATCH (group, slice) jobs: first their tiles off the diagonal, then the shorter
 * ones on it. A small batch shares its input in the L2 cache; a large one ends more evenly. */
KERNEL void __launch_bounds__(2 * TILE, RESIDENT_BLOCKS)
    correlate(const uint8_t *RESTRICT in, sum_t *out, int64_t all_stages, int32_t slices)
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
        correlate_tile<true>(tile, out);
    else if constexpr (SIDE > 1)
        correlate_tile<false>(tile, out);
}
