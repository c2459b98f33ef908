/* The embedded source files of kernels and variants. */
#pragma once

#include "harness/base/digest.h"
#include "harness/base/embedded.h"
#include "harness/base/values.h"
#include "harness/catalog/variant.h"

/* A kernel file as one text to compile, which the caller frees. Each `#include "path"` of an embedded file
 * is expanded once. Each constant that the text mentions in capitals (block_size as BLOCK_SIZE) is defined.
 */
char *source_assemble(const char *path, const struct values *constants, struct error *error);

enum { SOURCES_MAX = 256 };

struct source_list {
    int count;
    const struct embedded_file *files[SOURCES_MAX];
};

/* A file and, in turn, every embedded file that it names between double quotes. A header brings the .c file
 * of the same name. So a variant's sources are found, not listed by hand. */
struct source_list source_closure(const char *path);

/* One hash over all of those. */
struct digest source_hash(const char *path);

/* That of a built-in variant's file, or a user's variant's own. */
struct digest variant_hash(const struct variant *variant);
