/* The few words in which CUDA and OpenCL differ here, so that each kernel is written once. */
#pragma once

#ifdef __OPENCL_VERSION__
#define KERNEL __kernel
#define GLOBAL __global
#define SHARED __local
#define BLOCK_X ((int)get_group_id(0))
#define BLOCK_Y ((int)get_group_id(1))
#define THREAD_X ((int)get_local_id(0))
#define THREAD_Y ((int)get_local_id(1))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define KERNEL extern "C" __global__
#define GLOBAL
#define SHARED __shared__
#define BLOCK_X ((int)blockIdx.x)
#define BLOCK_Y ((int)blockIdx.y)
#define THREAD_X ((int)threadIdx.x)
#define THREAD_Y ((int)threadIdx.y)
#define BARRIER() __syncthreads()
#endif
