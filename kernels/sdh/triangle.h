/* The triangle of pairs, cut into tiles of TILE_ROWS by BLOCK_SIZE and dealt to the blocks in turn.
 * Row r of a thread is tile.row + r * BLOCK_SIZE + thread_index(). */
#pragma once

#include "kernels/prelude.h"
#include "kernels/sdh/frame.h"

#define TILE_ROWS (POINTS_PER_THREAD * BLOCK_SIZE)

struct tile {
    int row, column; /* its first of each */
    int end_row, size;
};

/* Moves on by so many tiles. A row of tiles starts on the diagonal. */
INLINE struct tile tile_after(struct tile tile, int steps)
{
    while (tile.row < tile.end_row) {
        int left = (tile.size - tile.column + BLOCK_SIZE - 1) / BLOCK_SIZE;
        if (steps < left) {
            tile.column += steps * BLOCK_SIZE;
            break;
        }
        steps -= left;
        tile.column = tile.row += TILE_ROWS;
    }
    return tile;
}

INLINE struct tile tile_first(GLOBAL const struct sdh_frame *frame, int size)
{
    struct tile corner = {(int)frame->first_row, (int)frame->first_row, (int)frame->end_row, size};
    return tile_after(corner, (int)block_index());
}

INLINE int tile_row(struct tile tile, int r)
{
    return tile.row + r * BLOCK_SIZE + thread_index();
}

/* True if every pair in it counts. */
INLINE bool tile_is_whole(struct tile tile)
{
    return tile.row + TILE_ROWS <= min(tile.end_row, tile.column) && tile.column + BLOCK_SIZE <= tile.size;
}

INLINE bool tile_has(struct tile tile, int r, int k)
{
    return tile_row(tile, r) < min(tile.end_row, tile.column + k);
}
