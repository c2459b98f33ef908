/* A corner turn's tile in shared memory. The input is a matrix with a row a spectrum and a column an
 * (antenna, channel).
 * Mapping: a block has TILE_SPECTRA x TILE_COLUMNS of it, so the tile's size does not grow with the array. */
#pragma once

#include "kernels/xengine/samples.h"

#define COLUMNS (ANTENNAS * CHANNELS)
#define TILES_ACROSS ((COLUMNS + TILE_COLUMNS - 1) / TILE_COLUMNS)
#define TILE_BYTES (TILE_SPECTRA * TILE_COLUMNS)

INLINE int64_t tile_spectrum(int row)
{
    return (int64_t)((uint32_t)block_index() / TILES_ACROSS) * TILE_SPECTRA + row;
}

INLINE int tile_column(int column)
{
    return (uint32_t)block_index() % TILES_ACROSS * TILE_COLUMNS + column;
}

INLINE bool is_inside(int row, int column, int64_t spectra)
{
    return tile_spectrum(row) < spectra && tile_column(column) < COLUMNS;
}

/* Neighbouring threads read neighbouring bytes. */
INLINE void load_tile(IN_SHARED uint8_t *tile, GLOBAL const uint8_t *RESTRICT in, int64_t spectra)
{
    for (uint32_t i = thread_index(); i < TILE_BYTES; i += BLOCK_SIZE) {
        int row = i / TILE_COLUMNS, column = i % TILE_COLUMNS;
        if (is_inside(row, column, spectra))
            tile[i] = in[tile_spectrum(row) * COLUMNS + tile_column(column)];
    }
    sync_block();
}

INLINE void store_sample(GLOBAL uint8_t *RESTRICT out, IN_SHARED const uint8_t *tile, int row, int column,
                         int64_t spectra)
{
    uint32_t antenna = (uint32_t)tile_column(column) / CHANNELS,
             channel = (uint32_t)tile_column(column) % CHANNELS;
    if (is_inside(row, column, spectra))
        out[(channel * ANTENNAS + antenna) * spectra + tile_spectrum(row)] =
            tile[row * TILE_COLUMNS + column];
}
