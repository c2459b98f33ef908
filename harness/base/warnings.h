/* What a reader has to say of a file that it could read. It starts zeroed, and keeps the first few. */
#pragma once

#include "harness/base/common.h"

struct warnings {
    int64_t count;
    char texts[8][256];
};

void warnings_add(struct warnings *warnings, const char *format, ...) PRINTF_LIKE(2);

/* On standard error, from rank 0. */
void warnings_print(const struct warnings *warnings, const char *path);
