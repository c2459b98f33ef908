/* Child processes. Arguments go to the program as they are: no shell reads them. */
#pragma once

#include <sys/types.h>

#include "harness/base/error.h"

enum { CHILD_DESCRIPTORS = 4, INHERITED = -1 };

struct child {
    char *const *arguments; /* ended by NULL */
    const char *program;    /* if it is not the first of those; one without a slash is on the PATH */
    int descriptors[CHILD_DESCRIPTORS]; /* ours that become its 0 to 3, or INHERITED */
    char *const *environment;           /* or NULL for ours */
};

/* The process's id, or 0. */
pid_t process_start(const struct child *child, struct error *error);

/* Waits for its end, and returns its wait status. */
int process_wait(pid_t pid);

/* Runs a program to its end. Returns all that it printed, on both streams, which the caller frees. */
char *process_output(char *const *arguments, int *status, struct error *error);
