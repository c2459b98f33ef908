/* Cells of CSV. Text that a spreadsheet would take for a formula gets an apostrophe. */
#pragma once

#include "harness/base/json.h"

enum csv_quoting { CSV_QUOTE_IF_NEEDED, CSV_QUOTE_TEXT };

void csv_write_text(FILE *stream, const char *text, enum csv_quoting quoting);

/* A number or boolean as it is; a list or object as text, in JSON. NULL is an empty cell. */
bool csv_write_item(FILE *stream, const cJSON *item, enum csv_quoting quoting, struct error *error);
