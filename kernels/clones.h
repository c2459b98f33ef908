/* Host functions whose `omp simd` loops are compiled for each instruction set, and chosen at run time.
 * Only GCC from 12 on can choose by level of x86-64, which gives AVX2 and FMA together. With other compilers
 * a clone has one of them: SIMD_CLONES takes AVX2's integer lanes, and FMA_CLONES fused multiplication. */
#pragma once

#include <stdint.h> /* for __GLIBC__, whose loader makes the choice */

#if !defined(__x86_64__) || !defined(__GLIBC__)
#define SIMD_CLONES
#define FMA_CLONES
#elif __GNUC__ >= 12
#define SIMD_CLONES __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#define FMA_CLONES SIMD_CLONES
#else
#define SIMD_CLONES __attribute__((target_clones("avx512f", "avx2", "default")))
#define FMA_CLONES __attribute__((target_clones("avx512f", "fma", "default")))
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))
