/* A libOpenCL.so.1 over Oclgrind, which it is linked with.
 *   STAND_IN_EXTENSIONS  replaces the device's extensions
 *   STAND_IN_LANGUAGE    replaces its version of OpenCL C */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    const char *text = param_name == CL_DEVICE_EXTENSIONS         ? getenv("STAND_IN_EXTENSIONS")
                       : param_name == CL_DEVICE_OPENCL_C_VERSION ? getenv("STAND_IN_LANGUAGE")
                                                                  : NULL;
    if (!text) {
        __typeof__(clGetDeviceInfo) *real;
        void *found = dlsym(RTLD_NEXT, "clGetDeviceInfo");
        memcpy(&real, &found, sizeof real);
        return real(device, param_name, param_value_size, param_value, param_value_size_ret);
    }
    if (param_value)
        snprintf(param_value, param_value_size, "%s", text);
    if (param_value_size_ret)
        *param_value_size_ret = strlen(text) + 1;
    return CL_SUCCESS;
}
