/* Hopper's asynchronous int8 tensor-core instruction. CUDA on sm_90a only. */
#pragma once

#include "kernels/prelude.h"

#define SUMS_4(n) "+r"(sums[n]), "+r"(sums[n + 1]), "+r"(sums[n + 2]), "+r"(sums[n + 3])
#define SUMS_16(n) SUMS_4(n), SUMS_4(n + 4), SUMS_4(n + 8), SUMS_4(n + 12)
#define SUMS_32(n) SUMS_16(n), SUMS_16(n + 16)

/* sums[64][N] += a[64][32] b[N][32]', over four warps; warp w has rows 16w to 16w + 15.
 * `a` is in registers, and `a` and each four sums are laid out as for mma_16x8x32 in mma.h.
 * `b` is a descriptor of shared memory. */
template <int N> __device__ __forceinline__ void wgmma(int32_t *sums, const uint32_t a[4], uint64_t b);

template <> __device__ __forceinline__ void wgmma<64>(int32_t *sums, const uint32_t a[4], uint64_t b)
{
    asm volatile("wgmma.mma_async.sync.aligned.m64n64k32.s32.s8.s8 {"
                 "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,"
                 "%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31"
                 "}, {%32,%33,%34,%35}, %36, 1;"
                 : SUMS_32(0)
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b));
}

template <> __device__ __forceinline__ void wgmma<128>(int32_t *sums, const uint32_t a[4], uint64_t b)
{
    asm volatile("wgmma.mma_async.sync.aligned.m64n128k32.s32.s8.s8 {"
                 "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,%22,"
                 "%23,%24,%25,%26,%27,%28,%29,%30,%31,%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,"
                 "%44,%45,%46,%47,%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63"
                 "}, {%64,%65,%66,%67}, %68, 1;"
                 : SUMS_32(0), SUMS_32(32)
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b));
}

/* Describes rows of 128 bytes in which 16-byte piece p of row r is stored at place p ^ (r % 8).
 * Row 0 must be aligned to 1024 bytes; `address` is that of row 0 plus k. */
INLINE uint64_t wgmma_swizzled_rows(uint32_t address)
{
    return (address & 0x3FFFF) >> 4 | 1ull << 16 | (1024ull >> 4) << 32 | 1ull << 62;
}

/* Stores a warp's 16 x 32 bytes, laid out like `a`. Lane l gives the address of half l / 16 of row l % 16. */
INLINE void store_fragment(uint32_t address, const uint32_t a[4])
{
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1,%2,%3,%4};" ::"r"(address), "r"(a[0]),
                 "r"(a[1]), "r"(a[2]), "r"(a[3])
                 : "memory");
}

/* Comes between writing registers and a wgmma that uses them. */
INLINE void wgmma_begin()
{
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

/* Makes the wgmmas since the last commit a group. */
INLINE void wgmma_commit()
{
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

/* Waits until at most PENDING groups are unfinished. */
template <int PENDING> INLINE void wgmma_wait()
{
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(PENDING) : "memory");
}

/* Keeps the compiler from moving a use of these registers across a wait. */
template <int COUNT> INLINE void wgmma_pin(int32_t *sums)
{
#pragma unroll
    for (int n = 0; n < COUNT; n++)
        asm volatile("" : "+r"(sums[n])::"memory");
}

/* Lets the tensor cores see this thread's stores to shared memory, after the next barrier. */
INLINE void wgmma_publish()
{
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}
