/* Users' functions in C, for the device cpu. The compiler is $CC, or else cc. */
#pragma once

#include "harness/device/device.h"

/* Options of a build come after these, and so overrule them. */
#define C_COMPILER_FLAGS "-O2 -fopenmp"

/* The first line of its --version; "" if it does not run. */
const char *c_compiler_name(void);

/* An entry gets each buffer's address, and a pointer to each value. */
typedef void host_function(void **arguments);
host_function *c_compile(const struct device_info *host, const struct build *build, struct error *error);

/* Calls it, and undoes what it set of OpenMP's number of threads, which would hold for later points. */
void c_call(host_function *function, const struct argument *arguments, int argument_count);
