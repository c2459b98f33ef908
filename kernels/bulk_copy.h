/* Hopper's TMA, from global to shared memory. CUDA on sm_90 only. A proxy fence follows signal_create. */
#pragma once

#include "kernels/signals.h"

/* Begins a phase that ends when copies of this many bytes have arrived. */
INLINE void signal_expect(uint32_t signal, uint32_t size_bytes)
{
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(signal), "r"(size_bytes)
                 : "memory");
}

/* Addresses and size are multiples of 16. */
INLINE void bulk_copy(uint32_t to, const void *from, uint32_t size_bytes, uint32_t signal)
{
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(to),
        "l"(from), "r"(size_bytes), "r"(signal)
        : "memory");
}

/* Comes between learning that others have written global memory and a bulk copy that reads it. */
INLINE void bulk_copy_fence()
{
    asm volatile("fence.proxy.async.global;" ::: "memory");
}
