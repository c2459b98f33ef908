/* The warpgroups that multiply. Each has 64 rows of a tile, and a warp 16 of those. */
#pragma once

#include "kernels/xengine/native/results.h"

/* Over 128 columns take two instructions: each must fit the registers that the block starts with. */
template <int WIDTH> INLINE void multiply(int32_t *sums, const uint32_t a[4], uint64_t b)
{
    constexpr int FIRST = WIDTH <= 128 ? WIDTH : WIDTH / 32 * 16;
    wgmma<FIRST>(sums, a, b);
    if constexpr (FIRST < WIDTH)
        wgmma<WIDTH - FIRST>(sums + FIRST / 2, a, wgmma_offset(b, FIRST * 128));
}

/* A group of instructions is 4 products: two folded steps, or one other. */
template <kind KIND> constexpr int GROUP_STEPS = IS_FOLDED<KIND> ? 2 : 1;

/* Above the diagonal, where the tensor cores are the limit, one group still runs while the next one's
 * operands are made. If the registers did not hold both, ptxas would serialise every wgmma, and say so under
 * -v (C7512). */
template <kind KIND> constexpr bool OVERLAPS = KIND == ABOVE_DIAGONAL;

template <int WIDTH> INLINE void multiply_folded(const struct packed packed[2], uint64_t plane, int32_t *sums)
{
    struct parts a[2] = {fold_parts(packed[0]), fold_parts(packed[1])};
    wgmma_pin<16>((int32_t *)a);
    wgmma_begin();
#pragma unroll
    for (int step = 0; step < 2; step++) {
        multiply<WIDTH>(sums, a[step].re, wgmma_offset(plane, 32 * step));
        multiply<WIDTH>(sums, a[step].im, wgmma_offset(plane, 32 * step + 64));
    }
    wgmma_commit();
}

/* On the diagonal both parts go to one accumulator. */
template <int WIDTH>
INLINE void multiply_plain(const struct packed &packed, uint64_t re, int32_t *re_sums, int32_t *im_sums)
{
    struct parts a = unpack_parts(packed);
    uint32_t not_re[4] = {complement(a.re[0]), complement(a.re[1]), complement(a.re[2]), complement(a.re[3])};
    wgmma_pin<8>((int32_t *)&a);
    wgmma_pin<4>((int32_t *)not_re);
    wgmma_begin();
    multiply<WIDTH>(re_sums, a.re, re);
    multiply<WIDTH>(im_sums, a.im, re);
    multiply<WIDTH>(re_sums, a.im, wgmma_offset(re, 64));
    multiply<WIDTH>(im_sums, not_re, wgmma_offset(re, 64));
    wgmma_commit();
}

template <kind KIND>
INLINE void read_group(const struct progress &at, uint32_t block, int first_step, struct packed *packed)
{
#pragma unroll
    for (int step = 0; step < GROUP_STEPS<KIND>; step++)
        packed[step] = read_packed(at.packed(), block, first_step + step);
}

/* Multiplies 16 rows of each stage, from `block`, by a square's columns. A group's rows are read while the
 * group before it runs. */
template <int WIDTH, kind KIND>
INLINE void multiply_stages(int stages, struct progress &at, uint32_t block, uint32_t square,
                            int32_t sums[2][WIDTH / 2])
{
    /* ptxas serialises a loop of more than two overlapping groups (C7513). */
    constexpr int GROUP = GROUP_STEPS<KIND>, ROUND = 2 * GROUP < STEPS ? 2 * GROUP : STEPS,
                  TILES = JOB_TILES<KIND>;
    struct packed packed[GROUP];
    uint32_t held = 0; /* the signal of a slot that the last group still reads */
    at.slot.await_full(tables().unpacked);
    read_group<KIND>(at, block, 0, packed);
#pragma unroll 1
    for (int stage = 0; stage < stages; stage++)
#pragma unroll
        for (int tile = 0; tile < TILES; tile++)
#pragma unroll 1
            for (int first = 0; first < STEPS; first += ROUND)
#pragma unroll
                for (int n = 0; n < ROUND; n += GROUP) {
                    uint64_t b = wgmma_offset(wgmma_swizzled_rows(at.unpacked() + square * TILE * 128),
                                              (first / 2 + n / 2) * PLANE_BYTES + n % 2 * 32);
                    if constexpr (IS_FOLDED<KIND>)
                        multiply_folded<WIDTH>(packed, b, sums[tile]);
                    else
                        multiply_plain<WIDTH>(packed[0], b, sums[0], sums[KIND == ABOVE_DIAGONAL]);

                    const bool ends_slot = n + GROUP == ROUND && first + ROUND == STEPS;
                    if (ends_slot) {
                        held = at.slot.signal(tables().multiplied);
                        at.slot.advance();
                    }
                    if (ends_slot && tile == TILES - 1) {
                        /* Not before its rows have been used: an arrival can overtake an ldmatrix. */
                        signal_arrive(at.ring.signal(tables().read));
                        at.ring.advance();
                    }
                    if (!ends_slot) {
                        read_group<KIND>(at, block + tile * TILE / 16, first + n + GROUP, packed);
                    } else if (tile < TILES - 1 || stage < stages - 1) {
                        at.slot.await_full(tables().unpacked);
                        read_group<KIND>(at, block + (tile + 1) % TILES * TILE / 16, 0, packed);
                    }

                    wgmma_wait<OVERLAPS<KIND>>();
                    if (OVERLAPS<KIND> ? n == 0 && first == 0 && held : ends_slot)
                        signal_arrive(held);
                }
    wgmma_wait<0>();
    wgmma_pin<(KIND == ON_DIAGONAL ? 1 : 2) * WIDTH / 2>(sums[0]);
    if (OVERLAPS<KIND>)
        signal_arrive(held);
}

struct multiplier {
    template <int WIDTH, kind KIND> INLINE void run(const struct job &job, struct progress &at, sum_t *out)
    {
        const uint32_t warp = warp_index() - 4 * (COPIERS + 1), square = SQUARES > 1 ? warp / (4 * BANDS) : 0;
        const uint32_t own_block = warp % (4 * BANDS), operand = KIND == ABOVE_DIAGONAL ? 1 : square;
        const uint32_t block = operand * (TILE / 16) + min(own_block, TILE / 16 - 1u);
        int32_t sums[2][WIDTH / 2] = {};
        multiply_stages<WIDTH, KIND>(job.stages, at, block, square, sums);

#pragma unroll 1
        for (int tile = 0; tile < JOB_TILES<KIND>; tile++) {
            const struct strip strip = {find_operand(job, operand + tile),
                                        find_operand(job, square + tile),
                                        square,
                                        own_block,
                                        at.column_sums() + square * TILE,
                                        out};
            if constexpr (KIND == ABOVE_DIAGONAL)
                deliver_above<WIDTH>(strip, sums[0], sums[1]);
            else
                deliver_diagonal<WIDTH>(strip, sums[0]);
#pragma unroll
            for (int n = 0; KIND == TWO_ON_DIAGONAL && n < WIDTH / 2; n++)
                sums[0][n] = sums[1][n];
        }
    }
};
