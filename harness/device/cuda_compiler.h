/* NVRTC, behind a disk cache. */
#pragma once

#include "harness/device/info.h"

/* Fills in the compiler and flags for info->cuda_arch. False if NVRTC is not installed. */
bool cuda_compiler_describe(struct device_info *info, struct error *error);

/* Machine code for the device. The caller frees it. */
char *cuda_compile(const struct device_info *info, const char *source, struct error *error);
