/* Shared libraries opened at run time, so that one program starts on machines that lack them. */
#pragma once

#include <limits.h>

#include "harness/base/error.h"

struct library_symbol {
    const char *name;
    void *function_pointer_address;
};

/* A driver's header may rename a function with a macro (cuMemAlloc to cuMemAlloc_v2). These expand it
 * first, so the member, its type and the symbol all follow the header. */
#define LIBRARY_QUOTE(name) #name
#define LIBRARY_MEMBER(name) __typeof__(name) *(name);
#define LIBRARY_SYMBOL(api, name) {LIBRARY_QUOTE(name), &(api).name},

/* Opens the first of `file_names` (ended by NULL) that exists, for good, and finds every symbol. */
bool library_load(const char *const *file_names, const struct library_symbol *symbols, size_t symbol_count,
                  struct error *error);

/* Opens a library for good, and gives the path at which the loader found it. That may overwrite the name. */
bool library_locate(const char *file_name, char path[PATH_MAX]);
