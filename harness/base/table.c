/* The rows of a table. */
#include "harness/base/table.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "harness/base/declared.h"
#include "harness/base/table_parts.h"
#include "harness/base/text.h"

static const char TOTALS[] = "total totals subtotal sum sums summe gesamt somme suma totale totaal";
static const char STATISTICS[] = "mean average avg median min max minimum maximum std stdev count";

bool table_check_text(const char *data, size_t size_bytes, struct error *error)
{
    struct declared declared = declared_by("", data, size_bytes);
    size_t length = strlen(data);
    if (declared.kind != DECLARED_NOTHING)
        return declared_refuse(declared, "save the table as CSV", error);
    if (text_starts_with(data, "\xFF\xFE") || text_starts_with(data, "\xFE\xFF"))
        return FAIL(error, ERROR_INPUT, "it is UTF-16; save it as UTF-8");
    if (text_starts_with(data, "{\\rtf"))
        return FAIL(error, ERROR_INPUT, "it is rich text (RTF); save it as plain text");
    return length == size_bytes ||
           FAIL(error, ERROR_INPUT, "byte %zu is zero, so it is not plain text; save it as UTF-8 text",
                length + 1);
}

const char *table_cell(const struct table *table, int key)
{
    return csv_cell(&table->row, table->headings[key].column);
}

/* Words may follow a last column that is a coordinate: a cell too many before it would push a number there.
 */
static bool fits(const struct table *table, char separator)
{
    const struct csv_row *row = &table->row;
    if (row->count <= table->width)
        return row->count == table->width || !csv_is_spaced(separator);
    for (int i = table->width; i < row->count; i++)
        if (numeral_starts(row->cells[i]) || unit_find(row->cells[i]) ||
            (*row->cells[i] && table_is_missing(row->cells[i])))
            return false;
    for (int axis = 0; axis < AXES; axis++)
        if (table->headings[axis].column == table->width - 1)
            return true;
    return false;
}

/* The first coordinate that is no number, or AXES. */
static int read_values(struct table *table)
{
    for (int axis = 0; axis < AXES; axis++) {
        struct numeral *value = &table->values[axis];
        *value = (struct numeral){0};
        if (table->headings[axis].column >= 0 &&
            !(table->keys[axis].is_angle ? numeral_read_angle : numeral_read)(table_cell(table, axis), value))
            return axis;
        value->unit = value->unit ? value->unit : table->headings[axis].unit;
    }
    return AXES;
}

static bool reads(struct table *table, const char *start, const char *end, char separator)
{
    table_split(&table->row, start, end, separator);
    return fits(table, separator) && read_values(table) == AXES;
}

/* Another separator is tried only where the table's own cannot have been meant. */
static char read_part(struct table *table, const char *start, const char *end)
{
    char own = table->separator;
    if (reads(table, start, end, own))
        return own;
    if (csv_is_spaced(own) || table->row.written_count == 1 ||
        (own == '\t' && table->row.count > table->width))
        for (const char *other = CSV_SEPARATORS; *other; other++)
            if (*other != own && reads(table, start, end, *other) && table->row.count >= table->width)
                return *other;
    return '\0';
}

/* A # starts a comment only if the row cannot be read with it. */
char table_read_row(struct table *table, const struct csv_line *line)
{
    enum { TRIES = 4 };
    char separator = read_part(table, line->start, line->end);
    const char *hash = line->start;
    for (int i = 0; !separator && i < TRIES && (hash = memchr(hash, '#', (size_t)(line->end - hash))); i++)
        separator = read_part(table, line->start, hash++);
    return separator;
}

static bool explain(struct table *table, struct error *error)
{
    const struct csv_row *row = &table->row;
    char separator = table->separator;
    table_split(&table->row, table->line.start, table->line.end, separator);
    for (const char *other = CSV_SEPARATORS; *other && row->written_count == 1; other++)
        table_split(&table->row, table->line.start, table->line.end, separator = *other);
    const char *above = table->header.start ? "headings" : "in the first row";
    if (row->count > table->width && !fits(table, separator))
        return FAIL(error, ERROR_INPUT, "there are more fields (%d) than %s (%d); %s", row->count, above,
                    table->width,
                    separator == ','
                        ? "use a decimal point, quote text that holds a comma, and title every column"
                        : "quote text that holds the separator, and title every column");
    int axis = read_values(table);
    if (!fits(table, separator) || row->count == 1 || axis == AXES)
        return FAIL(error, ERROR_INPUT,
                    "there are fewer fields (%d) than %s (%d); complete the row, or start it with #",
                    row->count, above, table->width);
    return FAIL(error, ERROR_INPUT, "%s is \"%.40s\"; give a plain number, or start the row with #",
                text_first_word(table->keys[axis].words).text, table_cell(table, axis));
}

/* A comment that reads as a row was either commented out, or has a label that starts with that sign. */
static bool is_row_after_all(struct table *table)
{
    const char *cell = csv_skip_blanks(table->line.start, table->line.end);
    if ((*cell == '#' && cell[1] == ' ') || !table_read_row(table, &table->line))
        return false;
    if (*cell != '#') {
        warnings_add(&table->warnings,
                     "line %" PRId64 " is read as a row; if it is a comment, start it with #",
                     table->line.number);
        return true;
    }
    size_t digits = strspn(cell + 1, "0123456789abcdefABCDEF");
    if (strlen(table->row.cells[0]) == digits + 1 &&
        (heading_has_word(csv_cell(&table->header_row, 0), "colour color colours colors rgb hex") ||
         ((digits == 6 || digits == 8) && strspn(cell + 1, "0123456789") < digits)))
        return true;
    warnings_add(&table->warnings,
                 "line %" PRId64 " is left out as a comment; if it is a row, quote its first field",
                 table->line.number);
    return false;
}

/* The first cell that is text. */
static const char *label_of(const struct csv_row *row)
{
    for (int i = 0; i < row->count; i++)
        if (*row->cells[i] && !numeral_starts(row->cells[i]))
            return row->cells[i];
    return "";
}

static bool is_label_among(const struct table *table, const char *list)
{
    char word[16];
    const char *label = label_of(&table->row);
    label += strncasecmp(label, "grand ", 6) == 0 ? 6 : 0;
    text_copy(word, sizeof word, label);
    word[strcspn(word, ":(")] = '\0';
    if (text_ends_with(word, " "))
        word[strlen(word) - 1] = '\0';
    return table->row_count > 1 && *word && text_is_among(word, list);
}

static bool is_header_again(const struct table *table)
{
    const struct csv_line *line = &table->line, *header = &table->header;
    const char *start = text_skip_mark(line->start);
    return header->start && line->end - start == header->end - header->start &&
           memcmp(start, header->start, (size_t)(line->end - start)) == 0;
}

static bool accept(struct table *table, struct error *error)
{
    bool is_sum = table->row_count > 2;
    double size = 0;
    for (int axis = 0; axis < AXES; axis++) {
        double value = table->values[axis].value;
        if (!decimal_mark_note(&table->mark, &table->values[axis], table_cell(table, axis), error))
            return false;
        is_sum = is_sum && fabs(value - table->sums[axis]) <= 1e-4 * fabs(value);
        size += fabs(value);
        table->sums[axis] += value;
    }
    table->sum_line = is_sum && size > 0 ? table->line.number : 0;
    if (is_label_among(table, STATISTICS))
        warnings_add(&table->warnings,
                     "line %" PRId64 " (%.40s) is read as a row; if it sums up the others, start it with #",
                     table->line.number, label_of(&table->row));
    if (table->row.written_count < table->numbers_width)
        warnings_add(&table->warnings,
                     "line %" PRId64 " is short; its last fields are taken to be the missing ones",
                     table->line.number);
    if (table->row_count == 1 && !table->named_axes &&
        numeral_is(csv_cell(&table->row, table->other_text_column)))
        warnings_add(&table->warnings,
                     "column %d is taken as labels, though line %" PRId64
                     " has a number there; if that is wrong, give --columns",
                     table->other_text_column + 1, table->line.number);
    table->row_count++;
    return true;
}

/* 1,200 is a fraction in a file with semicolons, and 1.200 in any other, unless thousands are set off. */
static bool finish(struct table *table, struct error *error)
{
    const struct decimal_mark *mark = &table->mark;
    table->line.number = 0;
    if (table->sum_line)
        warnings_add(&table->warnings,
                     "line %" PRId64
                     " is the sum of the rows above, and is read as a row; if it is a total, start it with #",
                     table->sum_line);
    if (!mark->mark || mark->is_sure || (mark->mark == ',') == (table->separator == ';'))
        return true;
    if (table->separator == ',')
        return FAIL(error, ERROR_INPUT,
                    "the comma of \"%s\" may be a decimal mark or set off thousands; use a decimal point, "
                    "and no other mark",
                    mark->doubtful);
    warnings_add(&table->warnings,
                 "\"%s\" and its like are read as fractions; if the mark sets off thousands, remove it",
                 mark->doubtful);
    return true;
}

bool table_next(struct table *table, bool *ok, struct error *error)
{
    struct csv_line *line = &table->line;
    while (*ok && csv_next_record(line)) {
        if (line->end - line->start > CSV_LINE_MAX_BYTES)
            return *ok =
                       FAIL(error, ERROR_INPUT, "the line is over the limit of 64 KiB; give one row a line");
        if (table_is_decoration(line) || is_header_again(table) ||
            (table_is_comment(line) && !is_row_after_all(table)))
            continue;
        bool is_read = table_read_row(table, line);
        if (!is_read)
            explain(table, error);
        if (!is_label_among(table, TOTALS))
            return *ok = is_read && accept(table, error);
        warnings_add(&table->warnings, "line %" PRId64 " (%.40s) is left out as a row of totals",
                     line->number, label_of(&table->row));
    }
    *ok = *ok && finish(table, error);
    return false;
}
