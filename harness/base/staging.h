/* A set of files that appear in a directory together, or not at all. */
#pragma once

#include <limits.h>

#include "harness/base/error.h"

struct staging {
    const char *directory;
    char path[PATH_MAX]; /* a hidden directory inside it, where the caller writes */
};

bool staging_open(struct staging *staging, const char *directory, struct error *error);
bool staging_commit(struct staging *staging, struct error *error);

/* Removes what was not committed. It accepts a zeroed staging. */
void staging_discard(struct staging *staging);
