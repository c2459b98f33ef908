/* A table whose header is unknown, or that has none. */
#include <inttypes.h>
#include <string.h>

#include "harness/base/table_parts.h"
#include "harness/base/text.h"

/* Headings of numbers that count the rows, and of others that are no Cartesian coordinates. */
static const char INDEXES[] = "id index idx no nr num number row unnamed point atom particle serial #";
static const char NO_COORDINATES[] = "t time step frame mass weight charge type radius value intensity ra "
                                     "dec lat latitude lon long lng longitude "
                                     "theta phi azimuth redshift err error sigma vx vy vz fx fy fz";

const char *table_heading_above(const struct table *table, int column)
{
    return csv_cell(&table->header_row, column - (table->width - table->header_row.count));
}

bool table_is_index(const struct table *table, int column)
{
    const char *heading = table_heading_above(table, column);
    return table->header_row.count > 0 && (*heading ? heading_has_word(heading, INDEXES) : column == 0);
}

/* Splits the first row of a table that has no known header. */
static void split_first_row(struct table *table, const struct csv_line *first)
{
    const char *hash = memchr(first->start, '#', (size_t)(first->end - first->start));
    table->separator =
        table_split_by_numbers(&table->row, first->start, hash ? hash : first->end, numeral_is);
    if (hash && csv_count(&table->row, numeral_is) < AXES)
        table->separator = table_split_by_numbers(&table->row, first->start, first->end, numeral_is);
    table->width = table->row.count;
}

/* pandas titles unnamed columns 0, 1, 2, after an empty heading if it writes its index. Without the index
 * they may be a row, unless the next row is written in another style. */
static bool is_pandas_header(struct table *table, const struct csv_line *first)
{
    const struct csv_row *row = &table->row;
    int has_index = !*csv_cell(row, 0), width = row->count;
    for (int i = has_index; i < width; i++)
        if (!text_equal(row->cells[i], text_count(i - has_index).text) || csv_is_spaced(table->separator))
            return false;
    struct csv_line next = *first;
    if (has_index || table->columns || width < AXES || !csv_next_record(&next))
        return has_index && width > AXES && table->separator != '|';
    csv_split(&table->row, next.start, next.end, table->separator);
    bool is_header = row->count == width;
    for (int i = 0; i < row->count; i++)
        is_header = is_header && strpbrk(row->cells[i], ".,");
    warnings_add(&table->warnings,
                 is_header
                     ? "line %" PRId64
                       " is taken as the header that pandas writes; if it is a row, give --columns 1,2,3"
                     : "line %" PRId64 " is read as a row; if it is the header that pandas writes, remove it",
                 first->number);
    return is_header;
}

/* Above the rows of a table with no known header, the last line of as many words is the header. Others are
 * titles, unless they could be damaged rows. */
static bool read_titles(struct table *table, const struct csv_line *first, struct csv_line *last_title,
                        struct error *error)
{
    struct csv_row *row = &table->header_row;
    struct csv_line header = {0};
    for (struct csv_line line = csv_begin(table->text); table_next_above(table, &line, first);) {
        int numbers = table_count_numbers(table, &line);
        bool has_word = csv_count(&table->row, table_is_filled) > numbers;
        bool is_as_wide = headings_split(row, &line, table->separator) && row->count == table->width;
        bool is_missing = row->count > 1 && csv_count(row, table_is_missing) >= row->count - 1;
        if (table_is_text_line(&line) && (numbers ? is_as_wide || !has_word : is_missing && is_as_wide)) {
            FAIL(error, ERROR_INPUT,
                 "this row lacks numbers that the next ones have; complete it, or start it with #");
            return table_fail_at(table, &line);
        }
        if (table_is_text_line(&line) && numbers)
            warnings_add(&table->warnings, "line %" PRId64 " is left out as a title", line.number);
        header = is_as_wide && !numbers && !table_is_decoration(&line) ? line : header;
        *last_title = table_is_text_line(&line) ? line : *last_title;
    }
    table->header = header;
    row->count = 0;
    if (header.start)
        headings_split(row, &header, table->separator);
    return true;
}

/* Three numbers are the coordinates, unless their headings say otherwise. */
static bool take_numbers(struct table *table, struct error *error)
{
    const struct csv_row *row = &table->row;
    int count = 0;
    for (int column = 0; column < row->count; column++) {
        if (!numeral_is(row->cells[column]) || (count == 0 && table_is_index(table, column)))
            continue;
        if (heading_has_word(table_heading_above(table, column), NO_COORDINATES))
            return FAIL(error, ERROR_INPUT,
                        "no headings are x, y and z, and \"%.60s\" is no such coordinate; name the three "
                        "with --columns",
                        table_heading_above(table, column));
        if (count < AXES)
            table->headings[count] = heading_at(&table->header_row, column);
        count++;
    }
    return count == AXES ||
           FAIL(error, ERROR_INPUT,
                "it has %d number%s%s; give three, or a header with x, y and z, or say which with --columns, "
                "as in --columns %s",
                count, count == 1 ? "" : "s", count < csv_count(row, numeral_is) ? " besides its index" : "",
                count < AXES ? "1,2" : "2,3,4");
}

bool table_open_plain(struct table *table, const struct wishes *wishes, struct csv_line *first,
                      struct error *error)
{
    struct csv_line last_title = csv_begin(table->text);
    for (int k = 0; k < KEYS_MAX; k++)
        table->headings[k] = heading_at(&table->header_row, -1);
    split_first_row(table, first);
    if (!read_titles(table, first, &last_title, error))
        return false;
    split_first_row(table, first);
    if (!table->header.start && is_pandas_header(table, first)) {
        table->header = last_title = *first;
        headings_split(&table->header_row, first, table->separator);
        while (csv_next_record(first) && table_is_decoration(first))
            continue;
    }
    split_first_row(table, first);
    table->line = *first;
    if (!table->header.start && text_is_among(csv_cell(&table->row, 0), "x") &&
        strncasecmp(first->next, "y", 1) == 0)
        return FAIL(error, ERROR_INPUT,
                    "the rows are x, y and z; give a column for each, and a row for each position");
    if (!(table->columns ? wishes_apply(table, wishes, error) : take_numbers(table, error)))
        return false;
    table->line = last_title;
    return true;
}
