/* Git work trees: the one that this program was built in, and users' own. */
#pragma once

#include <limits.h>

#include "harness/base/json.h"

/* False for a program that is installed or was copied elsewhere. */
bool checkout_find(char directory[PATH_MAX]);

struct commit {
    char id[72];   /* empty outside a repository, and without git */
    bool is_dirty; /* one of the files is not as committed */
};

/* Of the repository that holds the file `anchor`. The keys of `files` are paths; all are from `directory`. */
struct commit checkout_commit(const char *directory, const char *anchor, const cJSON *files);
