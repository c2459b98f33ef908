/* An output that leaves nothing behind even if the process is killed, as mpirun does when another rank fails.
 *
 * It has no name until it is committed. On a file system that needs one, a signal handler removes it. */
#pragma once

#include "harness/base/files.h"

struct staged {
    struct output output; /* write to its file */
    bool is_nameless;
    char handle_path[PATH_MAX]; /* by which a library can open it meanwhile */
};

bool staged_open(struct staged *staged, const char *path, struct error *error);

/* Says why a write failed, from errno. It returns false. */
bool staged_blame(const struct staged *staged, struct error *error);

/* Puts all that was written on the disk, so that a commit is left with only the renaming. */
bool staged_sync(struct staged *staged, struct error *error);
bool staged_commit(struct staged *staged, struct error *error);

/* It accepts a zeroed or committed one. */
void staged_discard(struct staged *staged);

/* From now on, a mapped recording that shrinks or cannot be read ends the process with a message and
 * status 3.
 */
void staged_watch_signals(void);
