/* A table of text, built cell by cell and printed as Markdown that also reads well in a terminal. */
#pragma once

#include <stdio.h>

#include "harness/base/error.h"

enum { SHEET_COLUMNS_MAX = 32 };

/* Starts zeroed. Add the columns, then the cells row by row. */
struct sheet {
    int column_count;
    bool is_numeric[SHEET_COLUMNS_MAX];
    size_t cell_count; /* the headings are the first row */
    char **cells;
    struct error failure;
};

void sheet_text_column(struct sheet *sheet, const char *heading);
void sheet_number_column(struct sheet *sheet, const char *heading);
void sheet_cell(struct sheet *sheet, const char *format, ...) PRINTF_LIKE(2);

/* A number followed by `suffix`, or an empty cell if it is not finite. One too small for these decimals
 * gets two significant digits, so that only zero reads as zero. */
void sheet_number(struct sheet *sheet, double value, int decimals, const char *suffix);

/* The same with 4 significant digits. */
void sheet_figure(struct sheet *sheet, double value);

/* A rate, such as "45.0 M". */
struct rate_text {
    char text[32];
};
struct rate_text rate_describe(double rate);

size_t sheet_row_count(const struct sheet *sheet);

/* Row 0 holds the headings. */
const char *sheet_cell_at(const struct sheet *sheet, size_t row, int column);
bool sheet_column_is_empty(const struct sheet *sheet, int column);

/* Prints the table, without columns that are empty, and frees it. */
bool sheet_finish(struct sheet *sheet, FILE *stream, struct error *error);
void sheet_discard(struct sheet *sheet);
