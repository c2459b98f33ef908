/* The one way to write a file. An output appears complete or not at all, and harms nothing else:
 *
 * - It never replaces an input (a file that file_open or file_protect has seen), a database, a read-only file
 *   or another output.
 * - It follows symbolic links, and keeps the permissions of the file that it replaces.
 * - It has no name until it is committed, so even a killed process leaves nothing. On a file system that
 * needs a name, it is a leftover.
 * - A device, a pipe or /dev/fd/N is written directly. So is standard output, by "-" or any other name; what
 *   the program prints then goes to standard error. */
#pragma once

#include <limits.h>
#include <stdio.h>

#include "harness/base/error.h"

struct output {
    FILE *file;
    bool is_standard;              /* it is standard output */
    char path[PATH_MAX];           /* as it was given */
    char target_path[PATH_MAX];    /* where its links lead */
    char temporary_path[PATH_MAX]; /* empty when it is written directly */
    char handle_path[PATH_MAX];    /* by which a library can open it meanwhile */
};

bool output_open(struct output *output, const char *path, struct error *error);

/* Finds out before a long job whether its output could be opened after it. */
bool output_check(const char *path, struct error *error);

/* Says why a write failed, from errno. It returns false. */
bool output_blame(const struct output *output, struct error *error);

/* Puts all that was written on the disk, so that a commit is left with only the renaming. */
bool output_sync(struct output *output, struct error *error);

/* Gives the file its name now, and leaves it open: others see what is written from here on, after each
 * output_sync, and it stays whatever happens. */
bool output_publish(struct output *output, struct error *error);

/* Publishes and closes it. */
bool output_commit(struct output *output, struct error *error);

/* Closes it, and removes it unless it was published. It accepts a zeroed or committed one. */
void output_discard(struct output *output);

/* Any number of files that appear together, or not at all. It starts zeroed. */
struct output_set {
    size_t count;
    struct output_member {
        char *target_path, *temporary_path;
    } * members;
};

/* Replaces `path` with the one to write in its place, which has the same ending. */
bool output_set_add(struct output_set *set, char path[PATH_MAX], struct error *error);
bool output_set_commit(struct output_set *set, struct error *error);
void output_set_discard(struct output_set *set);
