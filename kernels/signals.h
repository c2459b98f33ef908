/* Signals between warps and asynchronous copies. CUDA on sm_90 only.
 * A signal is an mbarrier of 8 bytes. Addresses of shared memory are those of __cvta_generic_to_shared. */
#pragma once

#include "kernels/prelude.h"

/* A phase ends after this many arrivals. One thread calls this, and a barrier follows. */
INLINE void signal_create(uint32_t signal, uint32_t arrivals)
{
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(signal), "r"(arrivals) : "memory");
}

INLINE void signal_arrive(uint32_t signal)
{
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(signal) : "memory");
}

/* Waits for the end of the phase whose number has this parity. Before the first phase, parity 1 has ended. */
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

/* Arrives once this thread's copies of kernels/async_copy.h have. */
INLINE void signal_arrive_after_copies(uint32_t signal)
{
    asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(signal) : "memory");
}

/* A barrier of some of a block's warps. Number 0 is the whole block's. */
INLINE void sync_threads(uint32_t number, uint32_t threads)
{
    asm volatile("bar.sync %0, %1;" ::"r"(number), "r"(threads) : "memory");
}

/* Between blocks, a signal is a count in device memory. */
INLINE void count_add(uint32_t *count)
{
    asm volatile("red.relaxed.gpu.global.add.u32 [%0], 1;" ::"l"(count) : "memory");
}

/* Also makes visible what was written before the fence of each block that added to it. */
INLINE uint32_t count_acquire(const uint32_t *count)
{
    uint32_t value;
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(count) : "memory");
    return value;
}

INLINE void fence_device()
{
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
}
