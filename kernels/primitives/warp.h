/* Warps, and the other spellings that scan, compaction and sort add to the prelude.
 * On NVIDIA's cards, through CUDA or OpenCL, a warp is 32 threads. OpenCL 1.2 has no exchange between
 * threads, so on any other device a warp is one thread. All lanes must call a warp_ function together. */
#pragma once

#include "kernels/prelude.h"

#ifdef __OPENCL_VERSION__

#define count_bits(word) ((int)popcount(word))
#define count_leading_zeros(word) ((int)clz(word))
#define atomic_add_u32(address, value) atomic_add(address, value)
#define BLOCK_LIMITS(threads, blocks) BLOCK_LIMIT(threads)
#define SHARED_STRUCT(type, name) \
    __local type name##_itself;   \
    __local type *name = &name##_itself

#else

#define count_bits(word) __popc(word)
#define count_leading_zeros(word) __clz(word)
#define atomic_add_u32(address, value) atomicAdd(address, value)

/* Leaves registers for that many blocks on a multiprocessor. */
#define BLOCK_LIMITS(threads, blocks) __launch_bounds__(threads, blocks)

/* Declares a pointer to all of a block's shared memory. The launch gives its size, which may pass 48 KiB. */
#define SHARED_STRUCT(type, name)            \
    extern __shared__ uint4 name##_itself[]; \
    type *name = (type *)name##_itself

#endif

#if !defined(__OPENCL_VERSION__) || defined(__NV_CL_C_VERSION)

#define WARP 32
#define UNROLL _Pragma("unroll")

INLINE void sync_warp(void)
{
    asm volatile("bar.warp.sync -1;" ::: "memory");
}

INLINE uint32_t warp_ballot(bool vote)
{
    uint32_t lanes;
    asm volatile("{.reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1;}"
                 : "=r"(lanes)
                 : "r"((uint32_t)vote));
    return lanes;
}

INLINE uint32_t warp_read(uint32_t value, int lane)
{
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(lane));
    return value;
}

INLINE uint32_t warp_inclusive_sum(uint32_t value)
{
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2)
        asm volatile("{.reg .pred p; .reg .u32 v; shfl.sync.up.b32 v|p, %0, %1, 0, -1; @p add.u32 %0, %0, v;}"
                     : "+r"(value)
                     : "r"(distance));
    return value;
}

INLINE void prefetch_line(const GLOBAL uint32_t *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

#else

#define WARP 1
#define UNROLL _Pragma("unroll 1") /* on a processor, unrolling mostly adds compile time */
#define sync_warp()
#define warp_ballot(vote) ((uint32_t)(vote))
#define warp_read(value, lane) (value)
#define warp_inclusive_sum(value) (value)
#define prefetch_line(address)

#endif

#define lane_index() ((int)((uint32_t)thread_index() % WARP))
#define warp_index() ((int)((uint32_t)thread_index() / WARP))
#define lanes_below() ((1u << lane_index()) - 1)
#define grid_index() (block_index() * BLOCK_SIZE + thread_index())

INLINE uint32_t warp_sum(uint32_t value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(~0u, value);
#else
    return warp_read(warp_inclusive_sum(value), WARP - 1);
#endif
}
