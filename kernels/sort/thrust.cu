/* Thrust's sort. It works in place and the input must survive, so a copy comes first. */
#include "kernels/primitives/peer.h"

#include <thrust/execution_policy.h>
#include <thrust/sort.h>

extern "C" const char *peer_run(const peer_call *call)
{
    return attempt([&] {
        scratch_allocator scratch{*call};
        cudaError_t copied = cudaMemcpyAsync(call->output, call->input, call->length * sizeof *call->input,
                                             cudaMemcpyDeviceToDevice, call->stream);
        thrust::sort(thrust::cuda::par_nosync(scratch).on(call->stream), call->output,
                     call->output + call->length);
        return copied;
    });
}
