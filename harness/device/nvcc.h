/* Shared libraries that nvcc builds on first use, for CUDA C++ with host code, which NVRTC cannot compile. */
#pragma once

#include "harness/base/library.h"
#include "harness/device/info.h"

bool nvcc_is_present(void);

/* Builds self-contained source for a card, unless the user's cache has the result, and finds the symbol. */
bool nvcc_load(const struct device_info *card, const char *source, struct library_symbol symbol,
               struct error *error);
