/* Outputs that appear complete or not at all.
 *
 * One has no name until it is committed, so even a killed process leaves nothing. On a file system that needs
 * a name, it is a leftover. A device or a pipe is written directly. */
#pragma once

#include <limits.h>
#include <stdio.h>

#include "harness/base/error.h"

struct output {
    FILE *file;
    char path[PATH_MAX];
    char temporary_path[PATH_MAX]; /* empty when it is written directly */
    char handle_path[PATH_MAX];    /* by which a library can open it meanwhile */
};

bool output_open(struct output *output, const char *path, struct error *error);

/* Says why a write failed, from errno. It returns false. */
bool output_blame(const struct output *output, struct error *error);

/* Puts all that was written on the disk, so that a commit is left with only the renaming. */
bool output_sync(struct output *output, struct error *error);
bool output_commit(struct output *output, struct error *error);

/* Removes an uncommitted output. It accepts a zeroed or committed one. */
void output_discard(struct output *output);

/* Any number of files that appear together, or not at all. It starts zeroed. */
struct output_set {
    size_t count;
    struct output_member {
        char *path, *temporary_path;
    } * members;
};

/* Replaces `path` with the one to write in its place, which has the same ending. */
bool output_set_add(struct output_set *set, char path[PATH_MAX], struct error *error);
bool output_set_commit(struct output_set *set, struct error *error);
void output_set_discard(struct output_set *set);
