/* CUB's selection of the non-zero values. */
#include "kernels/primitives/peer.h"

#include <cub/device/device_select.cuh>

extern "C" const char *peer_run(const peer_call *call)
{
    return attempt([&] {
        size_t scratch_bytes = call->scratch_bytes;
        return cub::DeviceSelect::If(call->scratch, scratch_bytes, call->input, call->output, call->count,
                                     call->length, is_not_zero(), call->stream);
    });
}
