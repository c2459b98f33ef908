/* Compiled kernels in the cache of harness/base/cache.h. */
#pragma once

#include "harness/base/digest.h"
#include "harness/device/device.h"

struct digest compile_cache_key(const struct device_info *info, const char *source);
struct digest compile_cache_build_key(const struct device_info *info, const struct build *build);

/* The stored code, which the caller frees, or NULL. */
char *compile_cache_load(const struct digest *key);
void compile_cache_store(const struct digest *key, const char *code, size_t size_bytes);
