/* A spare column puts the elements of a tile's column in different banks of shared memory.
 * Layout:  float in[rows][columns] -> float out[columns][rows].
 * Mapping: a block has TILE x TILE threads. */
#include "portable.h"

KERNEL void transpose(GLOBAL float *out, GLOBAL const float *in, int columns, int rows)
{
    SHARED float tile[TILE][TILE + 1];
    const int left = BLOCK_X * TILE, top = BLOCK_Y * TILE, x = THREAD_X, y = THREAD_Y;
    if (left + x < columns && top + y < rows)
        tile[y][x] = in[(top + y) * columns + left + x];
    BARRIER();
    if (left + y < columns && top + x < rows)
        out[(left + y) * rows + top + x] = tile[x][y];
}
