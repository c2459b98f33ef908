/* Correlate with a channel in each lane, so that there is no corner turn and no sum across lanes.
 * Method:   samples are unpacked once into the planes R, I and R + I. With S = (R + I)(R + I)' and P = I R',
 *           Re V = S - P - P' and Im V = P - P': three real products for a complex one, and nothing negated.
 *           Sums wrap freely, because only Re V and Im V have to fit their lanes.
 * Requires: the including file defines `vector` (of uint32_t), TARGET, VECTOR_BYTES, TILE_MAX, and
 *           depth_of, has_short_sums, load_planes, ones and dot. */
#pragma once

#include <string.h>

#include "kernels/xengine/host/strip.h"

typedef uint16_t short_vector __attribute__((vector_size(VECTOR_BYTES)));

enum { RE, IM, BOTH };

/* The callers of these functions pass constants as `bits` and `tile`, so their loops unroll. */
#define SPECIALISED static inline __attribute__((always_inline)) TARGET
#define UNROLLED _Pragma("GCC unroll 16")

SPECIALISED int64_t lanes_of(int bits)
{
    return VECTOR_BYTES / (has_short_sums(bits) ? 2 : 4);
}

SPECIALISED vector *plane_of(int bits, void *panel, int64_t slot, int plane)
{
    return (vector *)panel +
           (slot * PLANES + plane) * (strip_plane_bytes(VECTOR_BYTES, depth_of(bits)) / VECTOR_BYTES);
}

SPECIALISED vector subtract(int bits, vector a, vector b)
{
    if (has_short_sums(bits))
        return (vector)((short_vector)a - (short_vector)b);
    return a - b;
}

SPECIALISED void add_to(int bits, uint32_t *sums, vector value, bool is_signed)
{
    if (!has_short_sums(bits)) {
        *(vector *)sums += value;
        return;
    }
    uint16_t shorts[VECTOR_BYTES / 2];
    memcpy(shorts, &value, sizeof shorts);
#pragma omp simd
    for (int lane = 0; lane < VECTOR_BYTES / 2; lane++)
        sums[lane] += is_signed ? (uint32_t)(int16_t)shorts[lane] : shorts[lane];
}

SPECIALISED void prefetch(struct strip_work *work)
{
    __builtin_prefetch(work->ahead, 0, 2);
    work->ahead += work->ahead_stride_bytes;
}

SPECIALISED void unpack(int bits, struct strip_work *work, int64_t slot)
{
    const uint8_t *samples = work->samples + slot * work->slot_stride_bytes;
    vector *to = plane_of(bits, work->panel, slot, RE), re_total = {0}, im_total = {0};
    for (int64_t step = 0; step < work->steps; step++) {
        vector planes[PLANES];
        prefetch(work);
        load_planes(bits, samples + step * depth_of(bits) * work->spectrum_stride_bytes,
                    work->spectrum_stride_bytes, planes);
        UNROLLED
        for (int plane = 0; plane < PLANES; plane++)
            plane_of(bits, to, 0, plane)[step] = planes[plane];
        if (bits == 4) {
            re_total = dot(bits, re_total, planes[RE], ones());
            im_total = dot(bits, im_total, planes[IM], ones());
        }
    }
    if (bits == 4) {
        add_to(bits, work->totals + (2 * slot + RE) * lanes_of(bits), re_total, false);
        add_to(bits, work->totals + (2 * slot + IM) * lanes_of(bits), im_total, false);
    }
}

/* One pass: the products of a plane of `tile` rows with a plane of `tile` columns. */
SPECIALISED void multiply(int bits, int tile, bool is_triangle, struct strip_work *work, vector *rows,
                          vector *columns, vector products[TILE_MAX * TILE_MAX])
{
    vector sums[TILE_MAX * TILE_MAX];
    UNROLLED
    for (int n = 0; n < TILE_MAX * TILE_MAX; n++)
        sums[n] = (vector){0};
    for (vector *end = rows + work->steps; rows < end; rows++, columns++) {
        prefetch(work);
        UNROLLED
        for (int n = 0; n < tile * tile; n++)
            if (!is_triangle || n / tile <= n % tile)
                sums[n] = dot(bits, sums[n], *plane_of(bits, rows, n / tile, 0),
                              *plane_of(bits, columns, n % tile, 0));
    }
    UNROLLED
    for (int n = 0; n < tile * tile; n++)
        products[n] = sums[n];
}

/* On the diagonal S is symmetric and P' is the transpose of P, so a tile there costs about half. */
SPECIALISED void add_tile(int bits, int tile, bool is_diagonal, struct strip_work *work, int64_t row,
                          int64_t column, uint32_t *sums, int64_t row_stride_pairs)
{
    vector s[TILE_MAX * TILE_MAX], p[TILE_MAX * TILE_MAX], p_turned[TILE_MAX * TILE_MAX];
    void *rows = plane_of(bits, work->panel, row, 0);
    void *columns = is_diagonal ? rows : plane_of(bits, work->panel, work->first_column + column, 0);
    multiply(bits, tile, is_diagonal, work, plane_of(bits, rows, 0, BOTH), plane_of(bits, columns, 0, BOTH),
             s);
    multiply(bits, tile, false, work, plane_of(bits, rows, 0, IM), plane_of(bits, columns, 0, RE), p);
    if (!is_diagonal)
        multiply(bits, tile, false, work, plane_of(bits, rows, 0, RE), plane_of(bits, columns, 0, IM),
                 p_turned);
    for (int i = 0; i < tile; i++)
        for (int j = is_diagonal ? i : 0; j < tile; j++) {
            vector forth = p[i * tile + j], back = is_diagonal ? p[j * tile + i] : p_turned[i * tile + j];
            uint32_t *pair = sums + (i * row_stride_pairs + j) * 2 * lanes_of(bits);
            add_to(bits, pair, subtract(bits, subtract(bits, s[i * tile + j], forth), back), false);
            add_to(bits, pair + lanes_of(bits), subtract(bits, forth, back), true);
        }
}

SPECIALISED void add_tiles(int bits, int tile, struct strip_work *work)
{
    int64_t width = round_up(work->columns, tile);
    bool is_triangle = work->first_column == 0;
    for (int64_t row = 0; row < work->rows; row += tile)
        for (int64_t column = is_triangle ? row : 0; column < work->columns; column += tile) {
            uint32_t *sums = work->sums + (row * width + column) * 2 * lanes_of(bits);
            if (is_triangle && row == column)
                add_tile(bits, tile, true, work, row, column, sums, width);
            else
                add_tile(bits, tile, false, work, row, column, sums, width);
        }
}

SPECIALISED void add_at_bits(int bits, struct strip_work *work)
{
    for (int64_t slot = 0; slot < work->first_column + work->columns; slot++)
        unpack(bits, work, slot);
    if (work->tile == 2)
        add_tiles(bits, 2, work);
    else if (work->tile < TILE_MAX)
        add_tiles(bits, 3, work);
    else
        add_tiles(bits, TILE_MAX, work);
}

static TARGET void add_strip(struct strip_work *work)
{
    struct strip_work local = *work; /* no store can alias it, so it stays in registers */
    if (local.bits == 4)
        add_at_bits(4, &local);
    else
        add_at_bits(8, &local);
    work->ahead = local.ahead;
}
