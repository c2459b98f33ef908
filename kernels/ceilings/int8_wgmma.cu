/* The rate of int8 wgmma: four 64 x 128 x 32 products a warp group and round. The operands are nearly
 * constant, so the card draws little power and keeps its clock: real data cannot do better. */
#include "kernels/wgmma.h"

KERNEL void __launch_bounds__(256) multiply(uint32_t *sink, int32_t rounds)
{
    __shared__ __align__(1024) uint32_t rows[128 * 32];
    for (int i = thread_index(); i < 128 * 32; i += blockDim.x)
        rows[i] = 1;
    wgmma_publish();
    sync_block();

    const uint32_t a[4] = {1, 1, 1, 1}, address = __cvta_generic_to_shared(rows);
    int32_t sums[64] = {};
    for (int round = 0; round < rounds; round++) {
        wgmma_begin();
#pragma unroll
        for (int k = 0; k < 128; k += 32)
            wgmma<128>(sums, a, wgmma_swizzled_rows(address + k));
        wgmma_commit();
        wgmma_wait<1>();
    }
    wgmma_wait<0>();
    wgmma_pin<64>(sums);
    if (sums[0] == 1)
        *sink = sums[63];
}
