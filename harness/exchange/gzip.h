#pragma once

#include "harness/base/error.h"

/* A whole file, unpacked if it is gzipped, with a terminating zero. The caller frees it. A gzipped file that
 * is cut off gives what it has. */
char *gzip_read_text(const char *path, struct error *error);

/* True if these are the first two bytes of a gzipped file. */
static inline bool gzip_has_magic(const char *start)
{
    return start[0] == '\x1F' && start[1] == '\x8B';
}
