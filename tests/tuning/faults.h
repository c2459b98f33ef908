#pragma once

#define DOES_NOT_BUILD 1
#define WRITES_TO_NULL 2
#define NEVER_ENDS 3
#define IS_WRONG 4
#define WRITES_HALF 5
#define OVERRUNS 6
#define CHANGES_INPUT 7
#define IS_SLOW 8

#ifdef __CUDACC__
#define KERNEL __global__
#define GLOBAL
#define SIZE unsigned long long
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#elif defined(__OPENCL_VERSION__)
#define KERNEL __kernel
#define GLOBAL __global
#define SIZE ulong
#define INDEX get_global_id(0)
#else
#define KERNEL
#define GLOBAL
#define INDEX 0
#define IS_C
#endif
