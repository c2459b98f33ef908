/* One spelling for CUDA and OpenCL C, so that both back ends compile the same kernel files.
 * Grids are one-dimensional. Each "dot4" word holds four signed bytes. */
#pragma once

#ifdef __OPENCL_VERSION__

/* Optional: a descriptor whose kernel uses atomic_add_i64 calls plan_need_atomics_64. */
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

#define KERNEL __kernel
#define BLOCK_LIMIT(threads) __attribute__((reqd_work_group_size(threads, 1, 1)))
#define INLINE static inline __attribute__((always_inline))
#define GLOBAL __global
#define SHARED __local    /* declares shared memory */
#define IN_SHARED __local /* qualifies a pointer to it */
#define RESTRICT restrict

#define thread_index() ((int)get_local_id(0))
#define block_index() ((int64_t)get_group_id(0))
#define block_count() ((int64_t)get_num_groups(0))
#define sync_block() barrier(CLK_LOCAL_MEM_FENCE)
#define atomic_add_shared(address, value) atomic_add(address, value)
#define atomic_add_i64(address, value) atom_add(address, (int64_t)(value))

/* Byte n of the result is byte (selector >> 4n) & 7 of the pair, low word first. */
INLINE uint32_t permute_bytes(uint32_t low, uint32_t high, uint32_t selector)
{
    uint64_t pair = (uint64_t)high << 32 | low;
    uint32_t result = 0;
    for (int n = 0; n < 4; n++)
        result |= (uint32_t)(pair >> 8 * (selector >> 4 * n & 7) & 0xFF) << 8 * n;
    return result;
}

INLINE int32_t dot4(uint32_t a, uint32_t b, int32_t sum)
{
#ifdef __NV_CL_C_VERSION
    asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
#else
    for (int n = 0; n < 4; n++)
        sum += (int8_t)(a >> 8 * n) * (int8_t)(b >> 8 * n);
#endif
    return sum;
}

#else

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;

#define KERNEL extern "C" __global__
#define BLOCK_LIMIT(threads) __launch_bounds__(threads)
#define INLINE static __device__ __forceinline__
#define GLOBAL
#define SHARED __shared__
#define IN_SHARED
#define RESTRICT __restrict__

#define thread_index() ((int)threadIdx.x)
#define block_index() ((int64_t)blockIdx.x)
#define block_count() ((int64_t)gridDim.x)
#define sync_block() __syncthreads()
#define atomic_add_shared(address, value) atomicAdd(address, value)
#define atomic_add_i64(address, value) atomicAdd((uint64_t *)(address), (uint64_t)(int64_t)(value))
#define permute_bytes(low, high, selector) __byte_perm(low, high, selector)

INLINE int32_t dot4(uint32_t a, uint32_t b, int32_t sum)
{
#if __CUDA_ARCH__ >= 610 && 100 * __CUDACC_VER_MAJOR__ + __CUDACC_VER_MINOR__ >= 1204
    sum = __dp4a((int)a, (int)b, sum);
#elif __CUDA_ARCH__ >= 610 /* an earlier NVRTC may lack the function */
    asm("dp4a.s32.s32 %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(b), "r"(sum));
#else
    for (int n = 0; n < 4; n++)
        sum += (int8_t)(a >> 8 * n) * (int8_t)(b >> 8 * n);
#endif
    return sum;
}

#endif
