/* Shared libraries that a compiler on the host builds on first use, and the user's cache keeps. */
#pragma once

#include "harness/base/digest.h"
#include "harness/base/library.h"

enum { COMMAND_WORDS_MAX = 100 };

struct library_recipe {
    struct digest key;              /* of all that decides the result */
    const char *file_name, *source; /* the name tells the compiler the language */
    const char *const *compiler;    /* the words before the file's name, ended by NULL */
    const char *const *options;     /* and those after it */
};

/* Finds the symbol in the library, which stays loaded. A failed build's error holds the compiler's log. */
bool built_library_load(const struct library_recipe *recipe, struct library_symbol symbol,
                        struct error *error);
