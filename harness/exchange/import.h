#pragma once

#include "harness/store/transfer.h"

/* As store_import, but a file may also be a Kernel Tuner cache or a T4 file. */
bool import_files(struct store *store, const char *const *paths, int path_count, struct import_counts *counts,
                  struct error *error);
