/* NVRTC, behind a disk cache. */
#pragma once

#include "harness/device/device.h"

/* The NVRTC of harness/device/toolkit.h. */
struct cuda_compiler {
    int major, minor;
    int arch_count, archs[64]; /* what it compiles for, ascending: 86 for sm_86 */
};

/* NULL if it is not installed. */
const struct cuda_compiler *cuda_compiler_find(struct error *error);

struct cuda_code {
    char *memory;               /* holds the rest; the caller frees it */
    const char *image;          /* a cubin, or PTX if the device's flags ask for that */
    const char *symbol;         /* of the entry */
    struct resources resources; /* as far as the assembler tells */
};

bool cuda_compile(const struct device_info *info, const struct build *build, struct cuda_code *code,
                  struct error *error);
