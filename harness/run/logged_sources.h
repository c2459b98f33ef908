/* The sources that a run was measured with, as files again. */
#pragma once

#include "harness/base/tree.h"
#include "harness/store/store.h"

/* Writes the sources of each of `rows`, which are records of the run with a "variant" and a "source_hash". A
 * ladder gets its file too, and a spec links to its data files. It sets *first to the path of the first row's
 * spec or descriptor. */
bool logged_sources_write(struct store *store, const cJSON *run, const cJSON *rows, const char *folder,
                          FILE *listing, struct path *first, struct error *error);

/* The texts by path. A log that lacks them is an error. */
cJSON *logged_sources_load(struct store *store, const cJSON *row, struct error *error);
