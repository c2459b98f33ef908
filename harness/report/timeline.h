/* A variant's speed, commit by commit. */
#pragma once

#include "harness/print/sheet.h"
#include "harness/store/filter.h"

/* Rows of kind "commit" for a record of series_main, in the order first measured; only the last `limit`,
 * unless that is 0. A row is the fastest point of one commit and version of the sources, with its ratio to
 * the row before. */
cJSON *timeline_load(struct store *store, const cJSON *series, const struct filter *filter, int64_t limit,
                     struct error *error);

void timeline_add_columns(struct sheet *sheet);
void timeline_add_cells(struct sheet *sheet, const cJSON *row);
