/* A table of positions, as people type or save it. docs/tables.md has the rules.
 *
 * Below the header every line is read, or is a comment, or is named in an error or a warning. An error does
 * not hold its line's number: that is table->line.number, or 0 for the file as a whole. */
#pragma once

#include "harness/base/heading.h"
#include "harness/base/warnings.h"

struct table {
    /* The caller sets these, in an otherwise zeroed table. It is too large for the stack. */
    const struct key *keys;
    const char *columns; /* the user's --columns, or NULL */
    struct decimal_mark mark;

    /* From table_open, even if it fails. */
    int named_axes;         /* 2 or 3 coordinates were named, by headings or by `columns`; or 0 */
    bool has_own_words;     /* and by the words of the keys */
    struct csv_line header; /* its start is NULL if there is none */
    struct heading headings[KEYS_MAX];
    int other_text_column; /* the first that holds text and serves no key, or -1 */

    /* From table_next. A coordinate with no column is 0, and one with no unit has its heading's. */
    struct csv_line line;
    struct numeral values[AXES];
    struct warnings warnings;

    /* The reader's own. */
    const char *text, *top_end; /* the header and the first row lie between these */
    char separator;
    int width, numbers_width; /* the cells of a row, and those up to the first row's last number */
    int64_t row_count;
    double sums[AXES];
    int64_t sum_line; /* of the latest row, if that is the sum of those before it */
    struct csv_row row, header_row;
};

/* Fails for what is no text, naming what it is. */
bool table_check_text(const char *data, size_t size_bytes, struct error *error);

/* Finds the header, the separator and the columns. The text is borrowed. */
bool table_open(struct table *table, const char *text, struct error *error);

/* Reads the next row. False at the end, and at an error, which also clears *ok. */
bool table_next(struct table *table, bool *ok, struct error *error);

/* The present row's cell for a key, or "". */
const char *table_cell(const struct table *table, int key);

/* Kinds of line, which XYZ shares. */
bool table_is_comment(const struct csv_line *line);
bool table_is_decoration(const struct csv_line *line);
