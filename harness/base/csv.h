/* Cuts text into lines and cells. The text is left as it is, so that a line can be cut in several ways. */
#pragma once

#include "harness/base/common.h"

enum { CSV_LINE_MAX_BYTES = 1 << 16, CSV_CELLS_MAX = 4096 };

/* Two separators stand for runs of blanks: any run, and one that is wider than a space. */
enum { CSV_BLANKS = ' ', CSV_GAPS = '\n' };

/* All the separators, the surest first. */
#define CSV_SEPARATORS ";|,\t \n"

static inline bool csv_is_spaced(char separator)
{
    return separator == CSV_BLANKS || separator == CSV_GAPS;
}

struct csv_line {
    const char *start, *end;
    int64_t number;
    const char *next;
    int64_t next_number;
};

/* The place before the first line. */
struct csv_line csv_begin(const char *text);

/* False after the last. Lines end with LF, CRLF or CR. */
bool csv_next_line(struct csv_line *line);

/* The same, but a quoted cell may hold line breaks. */
bool csv_next_record(struct csv_line *line);

/* Passes blanks, the no-break and zero-width ones too. */
const char *csv_skip_blanks(const char *at, const char *end);

struct csv_row {
    int count;         /* without the empty cells at the end */
    int written_count; /* with them */
    bool is_first_quoted;
    char *cells[CSV_CELLS_MAX];
    char text[CSV_LINE_MAX_BYTES + CSV_CELLS_MAX];
};

/* Cells lose their outer blanks and quotes. A quote anywhere else, as in 12" pipe, is a plain character. What
 * passes the limits is left out. */
void csv_split(struct csv_row *row, const char *start, const char *end, char separator);

/* "" for a cell that the row lacks. */
const char *csv_cell(const struct csv_row *row, int column);

int csv_count(const struct csv_row *row, bool (*is_such)(const char *cell));
