/* NumPy's .npy format. */
#pragma once

#include <stdio.h>

#include "harness/base/error.h"
#include "harness/base/text.h"

/* Writes the header of a C-ordered array; the elements follow it. `type` is NumPy's name, such as "<i8". */
void npy_write_header(FILE *file, const char *type, const int64_t *shape, int rank);

enum { NPY_HEADER_MAX_BYTES = 1 << 16 };
#define NPY_MAGIC "\x93NUMPY"

struct npy {
    char type[20]; /* as written, such as "<i8" */
    char kind;     /* 'i', 'u', 'f', 'c' or 'b'; 0 for records, text and objects, whose size is not checked */
    int element_bytes;
    bool is_big_endian, is_fortran;
    int rank;
    int64_t shape[32];
    size_t header_bytes;
};

/* Reads the header from a file's first bytes, and holds it against the file's size. */
bool npy_parse(struct npy *npy, const char *head, size_t head_bytes, int64_t file_bytes, struct error *error);

/* Such as "int64". */
struct short_text npy_type_name(const struct npy *npy);
