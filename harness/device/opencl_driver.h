/* The OpenCL loader's functions, found at run time, and the devices of all its platforms. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "harness/base/library.h"
#include "harness/device/info.h"

/* clang-format off */
#define OPENCL_FUNCTIONS(X) \
    X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) \
    X(clCreateContext) X(clReleaseContext) X(clCreateCommandQueue) X(clReleaseCommandQueue) \
    X(clCreateBuffer) X(clCreateSubBuffer) X(clReleaseMemObject) X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject) \
    X(clEnqueueWriteBuffer) X(clEnqueueReadBuffer) X(clEnqueueCopyBuffer) X(clEnqueueFillBuffer) \
    X(clCreateProgramWithSource) X(clBuildProgram) X(clGetProgramBuildInfo) X(clReleaseProgram) \
    X(clCreateKernel) X(clReleaseKernel) X(clSetKernelArg) X(clEnqueueNDRangeKernel) \
    X(clGetKernelInfo) X(clGetKernelArgInfo) \
    X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList) X(clWaitForEvents) \
    X(clGetKernelWorkGroupInfo) X(clGetEventProfilingInfo) X(clReleaseEvent) X(clFlush) X(clFinish)
/* clang-format on */

/* Filled by the first opencl_list. */
extern struct opencl_driver {
    OPENCL_FUNCTIONS(LIBRARY_MEMBER)
    int device_count;
    cl_device_id devices[DEVICES_MAX];
} opencl;

int opencl_list(struct device_info devices[DEVICES_MAX], struct error *why_none);

/* True on success. Otherwise it sets the error, unless that is set already. */
bool opencl_check(cl_int result, const char *action, struct error *error);
