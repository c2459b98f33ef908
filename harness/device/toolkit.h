/* The CUDA Toolkit that this process uses. docs/platforms.md says where it is looked for. */
#pragma once

#include <limits.h>

#include "harness/base/library.h"

/* A path is "" where nothing was found. */
struct toolkit {
    const char *origin; /* what led to it, such as "CUDA_HOME" */
    char home[PATH_MAX], headers[PATH_MAX], nvcc[PATH_MAX];
};

const struct toolkit *toolkit_find(void);

/* The file of one of its libraries, by a name such as "cublas". */
bool toolkit_locate(const char *name, char path[PATH_MAX], struct error *error);

/* Opens that library for good, and finds every symbol. */
bool toolkit_load(const char *name, const struct library_symbol *symbols, size_t symbol_count,
                  struct error *error);
