/* The CUDA driver's functions, found at run time, and the cards that it sees. */
#pragma once

#include <cuda.h>

#include "harness/base/library.h"
#include "harness/device/info.h"

/* CUDA 13's header renames this to a function that drivers before 12.8 lack. Every driver has the first. */
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end);

/* clang-format off */
#define CUDA_FUNCTIONS(X) \
    X(cuInit) X(cuDriverGetVersion) X(cuGetErrorString) \
    X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceGetName) X(cuDeviceGetAttribute) X(cuDeviceTotalMem) \
    X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease) X(cuCtxSetCurrent) \
    X(cuMemAlloc) X(cuMemFree) X(cuMemHostAlloc) X(cuMemFreeHost) X(cuPointerGetAttributes) \
    X(cuMemcpyHtoDAsync) X(cuMemcpyDtoHAsync) X(cuMemcpyAsync) X(cuMemsetD8Async) \
    X(cuModuleLoadData) X(cuModuleUnload) X(cuModuleGetFunction) X(cuFuncSetAttribute) X(cuLaunchKernel) \
    X(cuLaunchCooperativeKernel) \
    X(cuModuleGetGlobal) X(cuFuncGetAttribute) X(cuDeviceGetPCIBusId) \
    X(cuStreamCreate) X(cuStreamDestroy) X(cuStreamSynchronize) X(cuStreamWaitEvent) \
    X(cuEventCreate) X(cuEventDestroy) X(cuEventRecord) X(cuEventSynchronize) X(cuEventElapsedTime)
/* clang-format on */

/* Filled by the first cuda_list. */
extern struct cuda_driver {
    CUDA_FUNCTIONS(LIBRARY_MEMBER)
    /* cuFuncGetParamInfo, or NULL before CUDA 12.4. */
    CUresult (*parameter_info)(CUfunction function, size_t index, size_t *offset, size_t *size_bytes);
} cuda;

int cuda_list(struct device_info devices[DEVICES_MAX], struct error *why_none);

/* True on success. Otherwise it sets the error, unless that is set already. */
bool cuda_check(CUresult result, const char *action, struct error *error);
