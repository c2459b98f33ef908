/* Temporary files and folders, which a signal must not leave behind. */
#pragma once

#include <limits.h>

#include "harness/base/error.h"

/* From now on, a signal that ends the process removes the leftovers first. Only main calls it. */
void leftovers_watch_signals(void);

/* From now on, a mapped input that shrinks or cannot be read ends the process with a message and status 3. */
void leftovers_watch_mapped_inputs(void);

bool leftover_add(const char *path, struct error *error);
bool leftover_is_added(const char *path);

/* Removes the file, or the folder with all that it holds, if it is still there, and forgets it. */
void leftover_remove(const char *path);

/* Makes a private folder in $TMPDIR, and adds it. */
bool leftover_make_folder(char path[PATH_MAX], struct error *error);
