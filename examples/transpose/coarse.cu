/* A thread moves several elements, so that more loads are in flight before the barrier.
 * Layout:  float in[rows][columns] -> float out[columns][rows].
 * Mapping: a block has TILE x HEIGHT threads, and each takes every HEIGHT-th row of the tile. */
#include "portable.h"

KERNEL void transpose(GLOBAL float *out, GLOBAL const float *in, int columns, int rows)
{
    SHARED float tile[TILE][TILE + 1];
    const int left = BLOCK_X * TILE, top = BLOCK_Y * TILE, x = THREAD_X;
    for (int k = 0, y = THREAD_Y; k < TILE / HEIGHT; k++, y += HEIGHT)
        if (left + x < columns && top + y < rows)
            tile[y][x] = in[(top + y) * columns + left + x];
    BARRIER();
    for (int k = 0, y = THREAD_Y; k < TILE / HEIGHT; k++, y += HEIGHT)
        if (left + y < columns && top + x < rows)
            out[(left + y) * rows + top + x] = tile[x][y];
}
