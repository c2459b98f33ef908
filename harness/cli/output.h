/* Short ways to print results. */
#pragma once

#include "harness/base/json.h"
#include "harness/print/sheet.h"

/* Each element of an array as a line of JSON. */
bool print_json_lines(const cJSON *rows, struct error *error);

/* An empty line and then the sheet, unless that has no rows. It frees the sheet. */
bool print_sheet(struct sheet *sheet, struct error *error);

/* "LABEL: TEXT" on one line, unless the text is empty. */
void print_field(const char *label, const char *text);

/* Up to `limit` lines of a user's text, without control characters. False if there were more. */
bool print_lines(const char *text, int limit);
