/* Whole files and directories. */
#pragma once

#include <limits.h>
#include <stdint.h>
#include <stdio.h>

#include "harness/base/error.h"

/* Opens a file for reading, or standard input for "-", and protects it. A directory is an error. */
FILE *file_open(const char *path, struct error *error);
void file_close(FILE *file);

/* From now on no output replaces this input. A reader that does not use file_open calls it. */
bool file_protect(const char *path, struct error *error);
bool file_is_protected(const char *path);

/* The path of an input: /dev/stdin for "-". */
const char *file_place(const char *path);

/* What follows the last dot of a file's name, or "". */
const char *file_ending(const char *path);

/* Reads a file of at most limit_bytes. The caller frees the result, which has a terminating zero. */
char *file_read(const char *path, size_t limit_bytes, size_t *size_bytes, struct error *error);
char *file_read_rest(FILE *file, const char *path, size_t limit_bytes, size_t *size_bytes,
                     struct error *error);

/* Reads on from bytes + *got until there are `least` bytes, or the file ends: a pipe gives only what has come
 * so far. False, with errno, on an error. */
bool file_fill(int descriptor, char *bytes, int64_t least, int64_t most, int64_t *got);

/* Writes a file atomically. */
bool file_write(const char *path, const void *data, size_t size_bytes, struct error *error);

bool file_is_same(const char *path_a, const char *path_b);

/* Creates a directory and its parents. */
bool directory_make(const char *path, struct error *error);

/* Creates the directory that will hold a file. */
bool directory_make_for(const char *file_path, struct error *error);

/* $variable/harness, or $HOME/fallback/harness, after the XDG convention. False when neither is set. */
bool directory_of_user(char path[PATH_MAX], const char *variable, const char *fallback);

/* Paths by value. Joining gives an absolute `name` as it is. The folder of a bare name is "". */
struct path {
    char text[PATH_MAX];
};
struct path path_join(const char *directory, const char *name);
struct path path_folder(const char *path);
