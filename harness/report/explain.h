/* Why a variant is as fast as it is, from its measurements alone. */
#pragma once

#include "harness/store/store.h"

/* Sets *explanation, for a record of series_main, to a record of kind "explanation"; or to NULL if no point
 * is ok. It is the fastest point, with "parameters": for each that was varied, the most telling first, what
 * its worst value costs when the others are at their best. */
bool explain_series(struct store *store, const cJSON *series, cJSON **explanation, struct error *error);

bool explanation_print(const cJSON *explanation, FILE *stream, struct error *error);
