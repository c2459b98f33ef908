/* The top of a table: titles, the header, a row of units, and which columns are wanted. */
#include <inttypes.h>
#include <string.h>

#include "harness/base/table_parts.h"
#include "harness/base/text.h"

enum { TITLE_LINES_MAX = 1000, TOP_BYTES_MAX = 1 << 20, ROWS_ABOVE_HEADER_MAX = 50 };

/* Takes the line as the header, with this separator. It returns how many coordinates that names. */
static int try_header(struct table *table, const struct wishes *wishes, const struct csv_line *line,
                      char separator)
{
    const struct csv_row *row = &table->header_row;
    if (!headings_split(&table->header_row, line, separator) || row->count < 2)
        return 0;
    for (int i = 1; separator == '\t' && i < row->count; i++)
        if (!*row->cells[i] && *row->cells[i - 1]) /* tabs that line the headings up */
            return 0;
    table->separator = separator;
    table->width = row->count;
    int axes = wishes_name_columns(table, wishes);
    return axes == AXES || (axes && table_count_numbers(table, line) == 0) ? axes : 0;
}

static bool is_header(struct table *table, const struct wishes *wishes, const struct csv_line *line)
{
    for (const char *separator = CSV_SEPARATORS; *separator; separator++)
        if (try_header(table, wishes, line, *separator))
            return true;
    return false;
}

/* The first line of numbers that no header follows closely. Its start is NULL if there is none. */
static struct csv_line find_first_row(struct table *table, const struct wishes *wishes)
{
    struct csv_line line = csv_begin(table->text), first = {0};
    bool has_header = false;
    table->top_end = table->text + strnlen(table->text, TOP_BYTES_MAX);
    for (int rows = 0, lines = 0;
         rows < ROWS_ABOVE_HEADER_MAX && table_next_above(table, &line, &(struct csv_line){0});) {
        if (!table_is_text_line(&line))
            continue;
        if (++lines == TITLE_LINES_MAX)
            table->top_end = line.next;
        if (is_header(table, wishes, &line)) {
            has_header = true;
            first.start = NULL;
        } else if (first.start) {
            rows++;
        } else if (table_count_numbers(table, &line) >= 2) {
            first = line;
            rows = has_header ? ROWS_ABOVE_HEADER_MAX : rows;
        }
    }
    return first;
}

static void shift_columns(struct table *table, int shift)
{
    table->width += shift;
    for (int k = 0; k < KEYS_MAX; k++)
        table->headings[k].column += table->headings[k].column >= 0 ? shift : 0;
}

/* R quotes the names of rows, and pandas prints their numbers from 0 to the left of the header. */
static bool starts_with_row_name(const struct table *table, const struct csv_line *header)
{
    const char *first = table->row.cells[0];
    bool is_word = *first && !numeral_starts(first);
    return is_word ? table->headings[0].column == 1 || (table->row.is_first_quoted && *header->start == '"')
                   : table->row.is_first_quoted ||
                         (text_equal(first, "0") && text_starts_with(header->start, "  "));
}

/* 0 if the row fits the header, 1 if it does after a first column that has no heading; else -1. */
static int fit_row(struct table *table, const struct csv_line *header, const struct csv_line *row)
{
    if (!row->start)
        return -1;
    if (table_read_row(table, row))
        return 0;
    shift_columns(table, 1);
    bool fits = table_read_row(table, row) == table->separator && table->row.count == table->width &&
                starts_with_row_name(table, header);
    shift_columns(table, -1);
    return fits ? 1 : -1;
}

/* A plain line beats a comment, which must fit the first row. Then one that fits is best, then one with three
 * coordinates, and then the last. */
static void choose_header(struct table *table, const struct wishes *wishes, const struct csv_line *first)
{
    int best = 0, best_shift = 0;
    char best_separator = '\0';
    for (struct csv_line line = csv_begin(table->text); table_next_above(table, &line, first);)
        for (const char *separator = CSV_SEPARATORS; *separator; separator++) {
            int axes = try_header(table, wishes, &line, *separator),
                shift = axes ? fit_row(table, &line, first) : -1;
            bool may_be_remark =
                table_is_comment(&line) || (table->columns && !wishes->has_headings) ||
                (axes && shift < 0 && csv_is_spaced(*separator) && first->start &&
                 table_count_numbers(table, first) == AXES && table->width > table->row.count);
            int score = !axes || (shift < 0 && may_be_remark)
                            ? 0
                            : 8 * !table_is_comment(&line) + 4 * (shift >= 0) + axes;
            if (score > best || (score == best && score > 0 && line.start != table->header.start)) {
                best = score;
                best_shift = shift > 0;
                best_separator = *separator;
                table->header = line;
            }
            if (axes == AXES && !csv_is_spaced(*separator)) /* blanks would hide an empty cell */
                break;
        }
    table->header_row.count = 0;
    table->named_axes = best ? try_header(table, wishes, &table->header, best_separator) : 0;
    shift_columns(table, best_shift);
}

/* Lines of words between the header and the first row belong to the header, and may give units. */
static void read_units(struct table *table, const struct csv_line *first)
{
    for (struct csv_line line = table->line = table->header; table_next_above(table, &line, first);
         table->line = line) {
        bool is_comment = table_is_comment(&line), is_missing = true, is_known = true;
        if (table_is_decoration(&line))
            continue;
        if (table_count_numbers(table, &line) > 0)
            return;
        csv_split(&table->row, line.start + is_comment, line.end, table->separator);
        for (int axis = 0; axis < AXES && table->headings[axis].column >= 0; axis++) {
            is_missing = is_missing && table_is_missing(table_cell(table, axis));
            is_known = is_known && (heading_unit(table_cell(table, axis)) || !*table_cell(table, axis));
        }
        if (is_missing && !is_comment && *table_cell(table, 0) && !text_equal(table_cell(table, 0), "-"))
            return;
        for (int axis = 0; axis < AXES && (is_known || !is_comment); axis++) {
            struct heading *heading = &table->headings[axis];
            const char *cell = table_cell(table, axis);
            heading->unit = heading_unit(cell) ? heading_unit(cell) : heading->unit;
            heading->has_other_words |= !heading_unit(cell) && !table_is_missing(cell);
            text_append(heading->text, sizeof heading->text, " %s", cell);
        }
        if ((!is_known || is_missing) && !is_comment)
            warnings_add(&table->warnings,
                         "line %" PRId64 " has no numbers, and is taken as part of the header", line.number);
    }
}

static bool is_wanted(const struct table *table, int column)
{
    for (int k = 0; k < KEYS_MAX; k++)
        if (table->headings[k].column == column)
            return true;
    return false;
}

static bool check_header(struct table *table, const struct csv_line *first, struct error *error)
{
    const struct heading *headings = table->headings;
    for (int axis = 0; axis < AXES; axis++)
        if (headings[axis].rival_column >= 0) {
            FAIL(error, ERROR_INPUT,
                 "both \"%s\" and \"%.60s\" may be %s; say which with --columns, by heading or by number",
                 headings[axis].text, csv_cell(&table->header_row, headings[axis].rival_column),
                 text_first_word(table->keys[axis].words).text);
            return table_fail_at(table, &table->header);
        }
    for (struct csv_line line = csv_begin(table->text); table_next_above(table, &line, &table->header);)
        if (table_is_text_line(&line) && table_read_row(table, &line)) {
            FAIL(error, ERROR_INPUT,
                 "this looks like a row, but the header is below it, on line %" PRId64
                 "; move it, or start it with #",
                 table->header.number);
            return table_fail_at(table, &line);
        }
    if (headings[2].has_other_words && !headings[0].has_other_words)
        warnings_add(&table->warnings, "\"%s\" is read as %s; if that is wrong, give --columns",
                     headings[2].text, text_first_word(table->keys[2].words).text);
    if (table->named_axes == AXES || table->columns || !first->start || !table_read_row(table, first))
        return true;
    for (int column = 0; column < table->row.count; column++)
        if (numeral_is(table->row.cells[column]) && !is_wanted(table, column) &&
            !table_is_index(table, column)) {
            FAIL(error, ERROR_INPUT,
                 "no heading is %s, and \"%.60s\" may or may not be it; give --columns with two headings, or "
                 "three",
                 text_first_word(table->keys[2].words).text, table_heading_above(table, column));
            return table_fail_at(table, &table->header);
        }
    warnings_add(&table->warnings, "no heading is %s, so that is taken as 0",
                 text_first_word(table->keys[2].words).text);
    return true;
}

/* What the first row shows of the columns that serve no key. */
static void look_at_first_row(struct table *table, const struct csv_line *first)
{
    if (!first->start)
        return;
    char separator = table_read_row(table, first);
    for (int column = 0; separator && column < min_i64(table->row.count, table->width); column++) {
        const char *cell = table->row.cells[column];
        if (numeral_is(cell))
            table->numbers_width = column + 1;
        else if (*cell && !is_wanted(table, column) && table->other_text_column < 0)
            table->other_text_column = column;
    }
    if (separator && !csv_is_spaced(separator))
        table->separator = separator;
}

bool table_open(struct table *table, const char *text, struct error *error)
{
    struct wishes wishes = {0};
    table->text = text;
    table->other_text_column = -1;
    if (!wishes_read(table, &wishes, error))
        return false;
    struct csv_line first = find_first_row(table, &wishes);
    choose_header(table, &wishes, &first);
    table->has_own_words = !table->columns || wishes.has_own_words;
    if (!table->named_axes && !first.start)
        return FAIL(error, ERROR_INPUT,
                    "it has no row of coordinates%s; give numbers with commas, semicolons, tabs or blanks "
                    "between them",
                    *table->top_end ? " in its first 1,000 lines of text or 1 MiB" : "");
    if (!(table->named_axes ? check_header(table, &first, error)
                            : table_open_plain(table, &wishes, &first, error)))
        return false;
    if (table->header.start && table->header.start != first.start &&
        table->header.number >= table->line.number)
        read_units(table, &first);
    look_at_first_row(table, &first);
    return true;
}
