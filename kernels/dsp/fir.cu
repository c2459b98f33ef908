/* A direct filter: a window of samples slides through registers, so two loads feed ITEMS products.
 * Layout:   taps[phases][length], where phase p holds h[p], h[p + decimation], ... backwards.
 * Mapping:  a thread owns ITEMS neighbouring outputs; a block stages CHUNK taps of one phase at a time.
 * Requires: length and CHUNK are multiples of ITEMS, which is best odd, against bank conflicts. */
#include "kernels/dsp/numbers.h"

#define TILE (BLOCK_SIZE * ITEMS)
#define HAS_COMPLEX_OUTPUT (HAS_COMPLEX_INPUT || HAS_COMPLEX_TAPS)

#if HAS_COMPLEX_TAPS
typedef cf tap_type;
INLINE cf add_product(cf sum, cf tap, cf x)
{
    return pair(fmaf(-tap.y, x.y, fmaf(tap.x, x.x, sum.x)), fmaf(tap.y, x.x, fmaf(tap.x, x.y, sum.y)));
}
#else
typedef float tap_type;
INLINE cf add_product(cf sum, float tap, cf x)
{
    return pair(fmaf(tap, x.x, sum.x), HAS_COMPLEX_INPUT ? fmaf(tap, x.y, sum.y) : 0);
}
#endif

KERNEL void BLOCK_LIMIT(BLOCK_SIZE)
    fir(GLOBAL const float *RESTRICT in, GLOBAL float *RESTRICT out, GLOBAL const tap_type *RESTRICT taps,
        int start, int end, int outputs, int decimation, int phases, int length)
{
    SHARED cf tile[TILE + CHUNK];
    SHARED tap_type staged[CHUNK];
    int64_t first = block_index() * TILE;
    int mine = thread_index() * ITEMS;
    cf sums[ITEMS], window[ITEMS];
    UNROLL
    for (int n = 0; n < ITEMS; n++)
        sums[n] = pair(0, 0);

    int chunks = (length + CHUNK - 1) / CHUNK;
    for (int round = 0; round < phases * chunks; round++) {
        int phase = round / chunks, done = round % chunks * CHUNK, span = min(CHUNK, length - done);
        int64_t origin = start - phase + (first + done - (length - 1)) * decimation;
        for (int n = thread_index(); n < TILE + span; n += BLOCK_SIZE)
            tile[n] = sample_at(in, HAS_COMPLEX_INPUT, origin + (int64_t)n * decimation, end);
        for (int n = thread_index(); n < span; n += BLOCK_SIZE)
            staged[n] = taps[phase * length + done + n];
        sync_block();
        UNROLL
        for (int n = 0; n < ITEMS; n++)
            window[n] = tile[mine + n];
        for (int group = 0; group < span; group += ITEMS) {
            UNROLL
            for (int step = 0; step < ITEMS; step++) {
                tap_type tap = staged[group + step];
                UNROLL
                for (int n = 0; n < ITEMS; n++)
                    sums[n] = add_product(sums[n], tap, window[(n + step) % ITEMS]);
                window[step] = tile[mine + group + step + ITEMS];
            }
        }
        sync_block();
    }

    UNROLL
    for (int n = 0; n < ITEMS; n++)
        tile[mine + n] = sums[n];
    sync_block();
    for (int n = thread_index(); n < TILE && first + n < outputs; n += BLOCK_SIZE)
        sample_put(out, HAS_COMPLEX_OUTPUT, first + n, tile[n]);
}
