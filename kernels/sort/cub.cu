/* CUB's radix sort, with 32-bit offsets while they are enough. */
#include "kernels/primitives/peer.h"

#include <cub/device/device_radix_sort.cuh>

extern "C" const char *peer_run(const peer_call *call)
{
    auto sort = [&](auto length) {
        size_t scratch_bytes = call->scratch_bytes;
        return cub::DeviceRadixSort::SortKeys(call->scratch, scratch_bytes, call->input, call->output, length,
                                              0, 32, call->stream);
    };
    return attempt(
        [&] { return call->length <= INT32_MAX ? sort(int32_t(call->length)) : sort(call->length); });
}
