/* What the build writes into the program, so that it runs without its checkout. */
#pragma once

#include <stddef.h>

/* Kernels, variant descriptors, plot scripts and published figures, by their paths in the checkout. */
struct embedded_file {
    const char *path;
    const char *text;
};

/* Ends with a NULL path. */
extern const struct embedded_file embedded_files[];

const struct embedded_file *embedded_find(const char *path, size_t path_length);

/* The text of a file, or NULL. */
const char *embedded_text(const char *path);

/* The commit that was built ("" outside git), whether its sources had been edited, and the C flags. */
extern const char build_git_commit[];
extern const int build_git_dirty;
extern const char build_flags[];
