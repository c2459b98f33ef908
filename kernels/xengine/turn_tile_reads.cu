/* Corner turn: stage a tile in shared memory so that reads coalesce. Writes leave in the order that the
 * reads came, so they scatter.
 * Layout: packed in[spectrum][antenna][channel] -> packed out[channel][antenna][spectrum]. */
#include "kernels/xengine/turn_tile.h"

KERNEL void corner_turn(GLOBAL const uint8_t *RESTRICT in, GLOBAL uint8_t *RESTRICT out, int64_t spectra)
{
    SHARED uint8_t tile[TILE_BYTES];
    load_tile(tile, in, spectra);
    for (uint32_t i = thread_index(); i < TILE_BYTES; i += BLOCK_SIZE)
        store_sample(out, tile, i / TILE_COLUMNS, i % TILE_COLUMNS, spectra);
}
