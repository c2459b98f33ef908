/* Thrust's exclusive scan. */
#include "kernels/primitives/peer.h"

#include <thrust/execution_policy.h>
#include <thrust/scan.h>

extern "C" const char *peer_run(const peer_call *call)
{
    return attempt([&] {
        scratch_allocator scratch{*call};
        thrust::exclusive_scan(thrust::cuda::par_nosync(scratch).on(call->stream), call->input,
                               call->input + call->length, call->output);
        return cudaGetLastError();
    });
}
