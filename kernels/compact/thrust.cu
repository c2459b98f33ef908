/* Thrust's copy of the non-zero values. It waits to return their count, which goes back to the device. */
#include "kernels/primitives/peer.h"

#include <thrust/copy.h>
#include <thrust/execution_policy.h>

extern "C" const char *peer_run(const peer_call *call)
{
    return attempt([&] {
        scratch_allocator scratch{*call};
        int32_t *end = thrust::copy_if(thrust::cuda::par_nosync(scratch).on(call->stream), call->input,
                                       call->input + call->length, call->output, is_not_zero());
        int64_t count = end - call->output;
        return cudaMemcpyAsync(call->count, &count, sizeof count, cudaMemcpyHostToDevice, call->stream);
    });
}
