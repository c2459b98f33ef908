/* What the build writes into the program, so that it runs without its checkout. */
#pragma once

#include "harness/base/error.h"

/* Kernels, variant descriptors, plot scripts and published figures, by their paths in the checkout. */
struct embedded_file {
    const char *path;
    const char *text;
};

/* Ends with a NULL path. */
extern const struct embedded_file embedded_files[];

const struct embedded_file *embedded_find(const char *path, size_t path_length);

/* Adds a copy of a user's file until it is forgotten, so that it is hashed and logged as a variant's
 * sources are. It hides any earlier file of that path. Only one thread may be running. */
bool embedded_add(const char *path, const char *text, struct error *error);

/* The file added last, or NULL; and the removal of all that were added after such a one. */
const struct embedded_file *embedded_latest(void);
void embedded_forget_since(const struct embedded_file *latest);

/* The text of a file, or NULL. */
const char *embedded_text(const char *path);

/* The commit that was built ("" outside git), whether its sources had been edited, and the C flags. */
extern const char build_git_commit[];
extern const int build_git_dirty;
extern const char build_flags[];
