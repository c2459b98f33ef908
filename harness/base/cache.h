/* Things that are slow to make, under $XDG_CACHE_HOME/harness. The cache only saves time: one that is
 * missing, damaged or read-only is never an error. `kind` ends the file's name. */
#pragma once

#include "harness/base/digest.h"

/* The stored data, which the caller frees, or NULL. */
void *cache_load(const struct digest *key, const char *kind);
void cache_store(const struct digest *key, const char *kind, const void *data, size_t size_bytes);
