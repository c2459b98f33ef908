/* Temporary files that a signal must not leave behind. */
#pragma once

#include "harness/base/error.h"

/* From now on, a signal that ends the process removes the leftovers first. Only main calls it. */
void leftovers_watch_signals(void);

/* From now on, a mapped input that shrinks or cannot be read ends the process with a message and status 3. */
void leftovers_watch_mapped_inputs(void);

bool leftover_add(const char *path, struct error *error);

/* Removes the file, if it is still there, and forgets it. */
void leftover_remove(const char *path);
