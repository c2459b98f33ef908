/* What an OpenCL kernel declares its arguments to be. */
#pragma once

#include "harness/device/device.h"

/* The kernel must have been built with this option. */
#define OPENCL_KEEP_ARGUMENTS "-cl-kernel-arg-info"

struct opencl_argument {
    char type[128]; /* as the source names it, such as "float2*"; "" if the driver does not say */
    bool is_buffer; /* __global or __constant */
    bool is_read_only;
};

/* Describes the first `most`, and returns how many there are. */
int opencl_arguments(const struct kernel *kernel, struct opencl_argument arguments[], int most);
