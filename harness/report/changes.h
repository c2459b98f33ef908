/* What differs between the circumstances of two runs. */
#pragma once

#include "harness/store/store.h"

/* From two arrays as runs_provenance gives them: a record of kind "change" for each difference in a variant's
 * "source", "device", "backend", "driver", "compiler", "flags" or "commit". It has "what", "then" and "now";
 * one of source also has "variant" and, if the texts are known, "diff". A row of `now` may bring those as
 * "sources". */
cJSON *changes_between(struct store *store, const cJSON *then, const cJSON *now, struct error *error);

/* Adds only the change of "source" between two records, if there is one that the array lacks. */
bool changes_add_source(struct store *store, const cJSON *then, const cJSON *now, cJSON *changes,
                        struct error *error);

/* Adds a change of "data", with its "path", for each data file that differs between the records of two runs.
 */
void changes_add_data(const cJSON *then, const cJSON *now, cJSON *changes);
