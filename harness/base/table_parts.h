/* What the table reader's files share. */
#pragma once

#include "harness/base/table.h"

enum { ITEM_BYTES = 64 };

/* Splits the line into table->row, and reads its coordinates. It returns the separator that served, or 0. */
char table_read_row(struct table *table, const struct csv_line *line);

bool table_is_missing(const char *cell);

/* A row may stand in brackets, as Python prints one. */
void table_split(struct csv_row *row, const char *start, const char *end, char separator);
bool table_is_filled(const char *cell);

/* Splits by the surest separator that gives three numbers or, failing that, by the one that gives the most.
 * Tabs that do no more than blanks would do are blanks, but for pandas' header. */
char table_split_by_numbers(struct csv_row *row, const char *start, const char *end,
                            bool (*is_such)(const char *));
int table_count_numbers(struct table *table, const struct csv_line *line);
bool table_is_text_line(const struct csv_line *line);

/* The next line of the file's top, unless that is `limit`. */
bool table_next_above(const struct table *table, struct csv_line *line, const struct csv_line *limit);
bool table_fail_at(struct table *table, const struct csv_line *line);

/* What --columns asks for: a heading or a column's number for each key, or "". */
struct wishes {
    char items[KEYS_MAX][ITEM_BYTES];
    bool has_headings, has_own_words;
    struct heading as_header[KEYS_MAX]; /* where the list itself can stand in for a header */
    int header_axes, header_width;
};

bool wishes_read(struct table *table, struct wishes *wishes, struct error *error);

/* Sets the headings from a header's cells and the wishes. It returns how many coordinates have a column. */
int wishes_name_columns(struct table *table, const struct wishes *wishes);
bool wishes_apply(struct table *table, const struct wishes *wishes, struct error *error);

/* The heading above a column of the rows. */
const char *table_heading_above(const struct table *table, int column);
bool table_is_index(const struct table *table, int column);
bool table_open_plain(struct table *table, const struct wishes *wishes, struct csv_line *first,
                      struct error *error);
