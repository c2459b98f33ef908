/* The log as JSON lines. */
#pragma once

#include "harness/store/store.h"

bool store_export(struct store *store, FILE *stream, struct error *error);

struct import_counts {
    int64_t added, present; /* measurements */
};

/* Adds the records that the log lacks: those of all the files, or after an error none. A file is an export
 * or another log, which is left as it is. */
bool store_import(struct store *store, const char *const *paths, int path_count, struct import_counts *counts,
                  struct error *error);
