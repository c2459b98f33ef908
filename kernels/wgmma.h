/* Hopper's asynchronous int8 tensor-core instruction. CUDA on sm_90a only. */
#pragma once

#include "kernels/prelude.h"

/* sums[64][N] += a[64][32] b[N][32]', over four warps; warp w has rows 16w to 16w + 15.
 * `a` is in registers, and `a` and each four sums are laid out as for mma_16x8x32 in mma.h.
 * `b` is a descriptor of shared memory. N is a multiple of 16, up to 128. */
template <int N> __device__ __forceinline__ void wgmma(int32_t *sums, const uint32_t a[4], uint64_t b);

/* The text and the operands of each 16 columns' 8 sums. */
/* clang-format off */
#define SUMS_8(n) "+r"(sums[n]), "+r"(sums[n + 1]), "+r"(sums[n + 2]), "+r"(sums[n + 3]), \
                  "+r"(sums[n + 4]), "+r"(sums[n + 5]), "+r"(sums[n + 6]), "+r"(sums[n + 7])
#define TEXT_16 "%0,%1,%2,%3,%4,%5,%6,%7"
#define TEXT_32 TEXT_16 ",%8,%9,%10,%11,%12,%13,%14,%15"
#define TEXT_48 TEXT_32 ",%16,%17,%18,%19,%20,%21,%22,%23"
#define TEXT_64 TEXT_48 ",%24,%25,%26,%27,%28,%29,%30,%31"
#define TEXT_80 TEXT_64 ",%32,%33,%34,%35,%36,%37,%38,%39"
#define TEXT_96 TEXT_80 ",%40,%41,%42,%43,%44,%45,%46,%47"
#define TEXT_112 TEXT_96 ",%48,%49,%50,%51,%52,%53,%54,%55"
#define TEXT_128 TEXT_112 ",%56,%57,%58,%59,%60,%61,%62,%63"
#define OPERANDS_16 SUMS_8(0)
#define OPERANDS_32 OPERANDS_16, SUMS_8(8)
#define OPERANDS_48 OPERANDS_32, SUMS_8(16)
#define OPERANDS_64 OPERANDS_48, SUMS_8(24)
#define OPERANDS_80 OPERANDS_64, SUMS_8(32)
#define OPERANDS_96 OPERANDS_80, SUMS_8(40)
#define OPERANDS_112 OPERANDS_96, SUMS_8(48)
#define OPERANDS_128 OPERANDS_112, SUMS_8(56)
#define DEFINE_WGMMA(n, inputs) \
    template <> __device__ __forceinline__ void wgmma<n>(int32_t *sums, const uint32_t a[4], uint64_t b) \
    { \
        asm volatile("wgmma.mma_async.sync.aligned.m64n" #n "k32.s32.s8.s8 {" TEXT_##n "}, " inputs ", 1;" \
                     : OPERANDS_##n : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b)); \
    }
DEFINE_WGMMA(16, "{%8,%9,%10,%11}, %12")
DEFINE_WGMMA(32, "{%16,%17,%18,%19}, %20")
DEFINE_WGMMA(48, "{%24,%25,%26,%27}, %28")
DEFINE_WGMMA(64, "{%32,%33,%34,%35}, %36")
DEFINE_WGMMA(80, "{%40,%41,%42,%43}, %44")
DEFINE_WGMMA(96, "{%48,%49,%50,%51}, %52")
DEFINE_WGMMA(112, "{%56,%57,%58,%59}, %60")
DEFINE_WGMMA(128, "{%64,%65,%66,%67}, %68")
/* clang-format on */

/* Describes rows of 128 bytes in which 16-byte piece p of row r is stored at place p ^ (r % 8).
 * Row 0 must be aligned to 1024 bytes; `address` is that of row 0 plus k. */
INLINE uint64_t wgmma_swizzled_rows(uint32_t address)
{
    return (address & 0x3FFFF) >> 4 | 1ull << 16 | (1024ull >> 4) << 32 | 1ull << 62;
}

/* The same rows, further on. Only the low word changes. */
INLINE uint64_t wgmma_offset(uint64_t rows, uint32_t offset_bytes)
{
    return rows >> 32 << 32 | (uint32_t)rows + offset_bytes / 16;
}

/* Stores a warp's 16 x 32 bytes, laid out like `a`. Lane l gives the address of half l / 16 of row l % 16. */
INLINE void store_fragment(uint32_t address, const uint32_t a[4])
{
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1,%2,%3,%4};" ::"r"(address), "r"(a[0]),
                 "r"(a[1]), "r"(a[2]), "r"(a[3])
                 : "memory");
}

/* Loads four matrices of 8 rows of 16 bytes. Lane l gives the address of row l % 8 of matrix l / 8, and gets
 * from each the 16-bit elements 2 (l % 4) and the next of row l / 4; or, transposed, of that column. */
template <bool IS_TRANSPOSED> INLINE void load_matrices(uint32_t address, uint32_t words[4])
{
    if constexpr (IS_TRANSPOSED)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                     : "r"(address)
                     : "memory");
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                     : "r"(address)
                     : "memory");
}

/* Changes the registers of each thread of a warpgroup from those that it was launched with. */
template <int FROM, int TO> INLINE void set_registers()
{
    if constexpr (TO > FROM)
        asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(TO));
    else if constexpr (TO < FROM)
        asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(TO));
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

/* Waits until at most UNFINISHED groups are unfinished. */
template <int UNFINISHED> INLINE void wgmma_wait()
{
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(UNFINISHED) : "memory");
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
