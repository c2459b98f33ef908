/* A thread's asynchronous copies from global to shared memory. CUDA on sm_80 and later. */
#pragma once

#include "kernels/prelude.h"

/* Copies `size_bytes`, and then zeros up to UNIT bytes. UNIT is 4 or 16, and both addresses are multiples of
 * it. With a size of 0, nothing is read. */
template <int UNIT> INLINE void copy_async(uint32_t to, const void *from, uint32_t size_bytes)
{
    if constexpr (UNIT == 16)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from), "r"(size_bytes));
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(to), "l"(from), "r"(size_bytes));
}

/* The same for 16 bytes that are read only once, and so leave the L2 cache first. `to` must come through
 * hide_address. */
INLINE void copy_async_once(uint32_t to, const void *from, uint32_t size_bytes)
{
    uint64_t policy;
    asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy));
    asm volatile("cp.async.cg.shared.global.L2::cache_hint [%0], [%1], 16, %2, %3;" ::"r"(to), "l"(from),
                 "r"(size_bytes), "l"(policy));
}

/* ptxas 13.0 makes an illegal instruction of a copy with a cache hint if it sees a term in the address that
 * the whole warp shares. The whole warp calls this. */
INLINE uint32_t hide_address(uint32_t address)
{
    return __shfl_sync(~0u, address, thread_index() % 32);
}

/* Waits for all of this thread's copies. */
INLINE void copies_wait()
{
    asm volatile("cp.async.wait_all;" ::: "memory");
}
