/* Host functions whose `omp simd` loops are compiled for each instruction set, and chosen at run time. */
#pragma once

#if defined(__x86_64__) && defined(__GLIBC__)
#define SIMD_CLONES __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define SIMD_CLONES
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))
