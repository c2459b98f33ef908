/* CUB's exclusive sum, with 32-bit offsets while they are enough. */
#include "kernels/primitives/peer.h"

#include <cub/device/device_scan.cuh>

extern "C" const char *peer_run(const peer_call *call)
{
    auto scan = [&](auto length) {
        size_t scratch_bytes = call->scratch_bytes;
        return cub::DeviceScan::ExclusiveSum(call->scratch, scratch_bytes, call->input, call->output, length,
                                             call->stream);
    };
    return attempt(
        [&] { return call->length <= INT32_MAX ? scan(int32_t(call->length)) : scan(call->length); });
}
