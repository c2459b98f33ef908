/* From a multiplier's accumulators to the output. */
#pragma once

#include "kernels/xengine/deliver.h"
#include "kernels/xengine/native/pipeline.h"

/* A warp's part of a tile: 16 rows, and every column. */
struct strip {
    struct operand rows, columns;
    uint32_t square, block;
    const int32_t *column_sums;
    sum_t *out;
};

/* The output of one row of a tile. Columns from `first` to before `end` have one; column 0 would be antenna
 * j. */
struct sink {
    sum_t *channel;
    int i, j, first, end;
};

INLINE struct sink find_sink(const struct strip &strip, int tile_row)
{
    int row = strip.rows.first_row + tile_row, member = row_member(row);
    int i = row - member * ANTENNAS, j = strip.columns.first_row - member * ANTENNAS;
    bool exists = tile_row < TILE && row >= 0 && row < strip.rows.group_rows;
    return {strip.out + 2 * VISIBILITIES * (strip.rows.first_channel + member), i, j, i - j,
            exists ? ANTENNAS - j : 0};
}

/* Column `own` + `fixed`, of which the compiler knows the second part. */
INLINE void deliver_to(const struct sink &sink, int own, int fixed, int2 visibility)
{
    deliver_if(sink.first - own <= fixed && fixed < sink.end - own, sink.channel, sink.i, sink.j + own, fixed,
               visibility);
}

/* Hidden from the compiler, which would otherwise work out every address before the first job, and spill
 * them. */
INLINE int hidden_lane()
{
    return __shfl_sync(~0u, thread_index(), thread_index() % 32) % 32u;
}

INLINE int own_row(const struct strip &strip, int lane, int half)
{
    return 16 * strip.block + fragment_row(lane >> 2, half);
}

/* On the diagonal one accumulator has M = Re V + Im V, whose transpose is Re V - Im V. The lower triangle
 * goes through shared memory to meet the upper one. */
template <int WIDTH> INLINE void deliver_diagonal(const struct strip &strip, int32_t *sums)
{
    const int lane = hidden_lane();
    const int rows[2] = {own_row(strip, lane, 0), own_row(strip, lane, 1)};
    int32_t *lower = tables().lower[strip.square];
    sync_threads(1 + strip.square, 128 * BANDS);
#pragma unroll
    for (int n = 0; n < WIDTH / 2; n++) {
        int row = rows[n / 2 % 2], own = lane_column(lane, n), fixed = fixed_column(n);
        sums[n] = BITS == 4 ? sums[n] >> PART_SHIFT : (uint32_t)sums[n] + (strip.column_sums + own)[fixed];
        if (fixed <= (row < WIDTH ? row - own : -1))
            (lower + (row * (row + 1) >> 1) + own)[fixed] = sums[n];
    }
    sync_threads(1 + strip.square, 128 * BANDS);
    const struct sink sinks[2] = {find_sink(strip, rows[0]), find_sink(strip, rows[1])};
#pragma unroll
    for (int n = 0; n < WIDTH / 2; n++) {
        int row = min(rows[n / 2 % 2], WIDTH - 1), own = lane_column(lane, n), fixed = fixed_column(n);
        int32_t mirror = (lower + row + (own * (own + 1) >> 1) + own * fixed)[fixed * (fixed + 1) / 2];
        int32_t re = __hadd(sums[n], mirror); /* their sum may need 33 bits */
        deliver_to(sinks[n / 2 % 2], own, fixed, make_int2(re, re - mirror));
    }
}

template <int WIDTH>
INLINE void deliver_above(const struct strip &strip, const int32_t *re_sums, const int32_t *im_sums)
{
    const int lane = hidden_lane();
    const struct sink sinks[2] = {find_sink(strip, own_row(strip, lane, 0)),
                                  find_sink(strip, own_row(strip, lane, 1))};
#pragma unroll
    for (int n = 0; n < WIDTH / 2; n++) {
        int own = lane_column(lane, n), fixed = fixed_column(n);
        deliver_to(sinks[n / 2 % 2], own, fixed,
                   finish_pair(re_sums[n], im_sums[n], (strip.column_sums + own)[fixed]));
    }
}
