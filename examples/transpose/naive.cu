/* A thread moves one element. Neighbouring threads read neighbours, and write a whole row apart.
 * Layout:  float in[rows][columns] -> float out[columns][rows].
 * Mapping: a block has TILE x TILE threads. */
#include "portable.h"

KERNEL void transpose(GLOBAL float *out, GLOBAL const float *in, int columns, int rows)
{
    const int column = BLOCK_X * TILE + THREAD_X, row = BLOCK_Y * TILE + THREAD_Y;
    if (column < columns && row < rows)
        out[column * rows + row] = in[row * columns + column];
}
