/* NVRTC, behind a disk cache. */
#pragma once

#include "harness/device/device.h"

/* Fills in the compiler and flags for info->cuda_arch. False if NVRTC is not installed. */
bool cuda_compiler_describe(struct device_info *info, struct error *error);

struct cuda_code {
    char *memory; /* holds the rest; the caller frees it */
    const char *image;
    const char *symbol;  /* of the entry */
    int64_t spill_bytes; /* of its stores, or -1 if the compiler did not say */
};

bool cuda_compile(const struct device_info *info, const struct build *build, struct cuda_code *code,
                  struct error *error);
