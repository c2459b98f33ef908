/* What kind of line or cell something is, before the columns are known. */
#include <string.h>

#include "harness/base/table_parts.h"
#include "harness/base/text.h"

bool table_is_missing(const char *cell)
{
    return !*cell || *cell == '#' ||
           text_is_among(cell,
                         "na n/a n.a. <na> null none nil missing unknown tbd - -- --- ? . ... \u2013 \u2014");
}

/* A spreadsheet's error, such as #N/A or #REF!, starts no comment. */
bool table_is_comment(const struct csv_line *line)
{
    const char *at = csv_skip_blanks(line->start, line->end);
    if (*at != '#')
        return *at == '%' || *at == '!' || text_starts_with(at, "//");
    size_t length = strspn(at + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return !text_starts_with(at, "#N/A") && !(length > 2 && (at[length + 1] == '!' || at[length + 1] == '?'));
}

/* An empty row, a rule of dashes, or the fence of a Markdown block. */
bool table_is_decoration(const struct csv_line *line)
{
    const char *at = csv_skip_blanks(line->start, line->end);
    size_t length = (size_t)(line->end - at);
    return strspn(at, " \t,;|\"[]") >= length || text_starts_with(at, "```") ||
           (strspn(at, " \t-=+|:_") >= length &&
            (memmem(at, length, "---", 3) || memmem(at, length, "===", 3)));
}

void table_split(struct csv_row *row, const char *start, const char *end, char separator)
{
    const char *inside = start + strspn(start, " [("), *last = end;
    if (inside < end && inside > start + strspn(start, " ") && numeral_starts(inside)) {
        while (last > inside && strchr(" ,])", last[-1]))
            last--;
        if (last[strspn(last, " ,")] == ']' || last[strspn(last, " ,")] == ')')
            start = inside, end = last;
    }
    csv_split(row, start, end, separator);
}

bool table_is_filled(const char *cell)
{
    return *cell != '\0';
}

char table_split_by_numbers(struct csv_row *row, const char *start, const char *end,
                            bool (*is_such)(const char *))
{
    char best = CSV_BLANKS;
    int most = 0, filled = 0;
    for (const char *separator = CSV_SEPARATORS; *separator; separator++) {
        table_split(row, start, end, *separator);
        int count = row->written_count > 1 ? csv_count(row, is_such) : 0;
        if ((most < AXES && count > most) || (best == '\t' && *separator == CSV_BLANKS &&
                                              row->count == filled && !text_starts_with(start, "\t0\t1"))) {
            best = *separator;
            most = count;
            filled = csv_count(row, table_is_filled);
        }
    }
    table_split(row, start, end, best);
    return best;
}

int table_count_numbers(struct table *table, const struct csv_line *line)
{
    table_split_by_numbers(&table->row, line->start, line->end, numeral_starts);
    return csv_count(&table->row, numeral_starts);
}

bool table_is_text_line(const struct csv_line *line)
{
    return !table_is_decoration(line) && !table_is_comment(line);
}

bool table_next_above(const struct table *table, struct csv_line *line, const struct csv_line *limit)
{
    return line->next != limit->start && line->next < table->top_end && csv_next_record(line);
}

bool table_fail_at(struct table *table, const struct csv_line *line)
{
    table->line = *line;
    return false;
}
