/* Visibilities from the square of the matrix that turn_matrix.cu makes.
 * Layout:  int32 products[channel][PITCH][PITCH] -> int64 out[channel][baseline][re, im].
 * Mapping: a thread a (channel, i, j). */
#include "kernels/xengine/words.h"

KERNEL void gather(const int32_t *RESTRICT products, int64_t *RESTRICT out)
{
    uint64_t thread = block_index() * blockDim.x + thread_index();
    int64_t channel = thread / ANTENNAS / ANTENNAS;
    int i = thread / ANTENNAS % ANTENNAS, j = thread % ANTENNAS;
    if (channel >= CHANNELS || j < i)
        return;
    products += (channel * PITCH + 2 * i) * PITCH + 2 * j;
    int2 by_re = *(const int2 *)products, by_im = *(const int2 *)(products + PITCH);
    *(longlong2 *)(out + 2 * (channel * BASELINES + baseline_index(i, j))) = make_longlong2(
        ((int64_t)by_re.x + by_im.y) >> PRODUCT_SHIFT, ((int64_t)by_im.x - by_re.y) >> PRODUCT_SHIFT);
}
