/* Hopper's TMA, from global to shared memory. CUDA on sm_90 only.
 * Addresses of shared memory are those of __cvta_generic_to_shared. A signal is an mbarrier of 8 bytes. */
#pragma once

#include "kernels/prelude.h"

/* One thread calls this, and a proxy fence and a barrier follow. */
INLINE void signal_create(uint32_t signal)
{
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(signal) : "memory");
}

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

/* Waits for the end of the phase whose number has this parity. */
INLINE void signal_wait(uint32_t signal, uint32_t parity)
{
    asm volatile("{\n"
                 ".reg .pred done;\n"
                 "again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
                 "@!done bra again;\n"
                 "}" ::"r"(signal),
                 "r"(parity)
                 : "memory");
}
