/* The top of a table: titles, the header, a row of units, and which columns are wanted. */
#include <inttypes.h>
#include <string.h>

#include "harness/base/table.h"
#include "harness/base/text.h"

enum { TOP_LINES_MAX = 10000, TOP_BYTES_MAX = 1 << 20, ROWS_ABOVE_HEADER_MAX = 50, ITEM_BYTES = 64 };

/* Headings of numbers that count the rows, and of others that are no Cartesian coordinates. */
static const char INDEXES[] = "id index idx no nr num number n i row unnamed point atom particle serial #";
static const char NO_COORDINATES[] = "t time step frame mass weight charge type radius value intensity ra "
                                     "dec lat latitude lon long lng longitude "
                                     "theta phi azimuth redshift err error sigma vx vy vz fx fy fz";

/* What --columns asks for: a heading or a column's number for each key, or "". */
struct wishes {
    char items[KEYS_MAX][ITEM_BYTES];
    bool has_headings, has_own_words;
    struct heading as_header[KEYS_MAX]; /* where the list itself can stand in for a header */
    int header_axes;
};

static bool read_pairs(const struct table *table, struct wishes *wishes, struct error *error)
{
    const struct csv_row *list = &table->row;
    for (int i = 0; i < list->count; i++) {
        char *name = list->cells[i], *item = strchrnul(name, '='), names[128] = "";
        if (*item)
            *item++ = '\0';
        int k = 0;
        for (; table->keys[k].words && !text_is_among(name, table->keys[k].words); k++)
            text_list(names, sizeof names, text_first_word(table->keys[k].words).text);
        if (!table->keys[k].words || !*item)
            return FAIL(error, ERROR_INPUT, "--columns has \"%s\"; give NAME=COLUMN, where NAME is one of %s",
                        name, names);
        text_copy(wishes->items[k], ITEM_BYTES, item);
    }
    wishes->has_own_words = true;
    return true;
}

/* Items that are all words of the keys mean those keys. Others are a label, if there are four, and the
 * coordinates in order. */
static void read_list(const struct table *table, struct wishes *wishes)
{
    const struct csv_row *list = &table->row;
    int matched = 0;
    wishes->header_axes = headings_match(list, table->keys, wishes->as_header);
    for (int k = 0; wishes->header_axes && k < KEYS_MAX; k++)
        matched += wishes->as_header[k].column >= 0;
    wishes->has_own_words = matched == list->count;
    for (int k = 0; k < KEYS_MAX; k++) {
        int column = list->count <= AXES ? k : k < AXES ? k + 1 : k == AXES ? 0 : -1;
        text_copy(wishes->items[k], ITEM_BYTES,
                  csv_cell(list, wishes->has_own_words    ? wishes->as_header[k].column
                                 : list->count > AXES + 1 ? -1
                                                          : column));
    }
}

/* From 0, or -1 for a heading. */
static int column_numbered(const char *item)
{
    int64_t number;
    return text_to_integer(item, &number) && number >= 1 && number <= CSV_CELLS_MAX ? (int)number - 1 : -1;
}

static bool read_wishes(struct table *table, struct wishes *wishes, struct error *error)
{
    const char *text = table->columns;
    if (!text)
        return true;
    csv_split(&table->row, text, text + strlen(text), ',');
    if (!strchr(text, '='))
        read_list(table, wishes);
    else if (!read_pairs(table, wishes, error))
        return false;
    for (int k = 0; k < KEYS_MAX; k++)
        wishes->has_headings |= wishes->items[k][0] && column_numbered(wishes->items[k]) < 0;
    return true;
}

/* Sets the headings from a header's cells and the wishes. It returns how many coordinates have a column. */
static int name_columns(struct table *table, const struct wishes *wishes)
{
    struct heading *headings = table->headings;
    bool names_axes = wishes->items[0][0] && wishes->items[1][0];
    int axes = headings_match(&table->header_row, table->keys, headings);
    if (!axes && !wishes->has_headings)
        return 0;
    for (int k = 0; k < KEYS_MAX; k++) {
        const char *item = wishes->items[k];
        int column = !*item                       ? -1
                     : column_numbered(item) >= 0 ? column_numbered(item)
                                                  : heading_find(&table->header_row, item);
        if (*item && column < 0)
            return 0;
        if (*item || (names_axes && k < AXES))
            headings[k] = heading_at(&table->header_row, column);
    }
    return headings[0].column < 0 || headings[1].column < 0 ? 0 : headings[2].column < 0 ? 2 : AXES;
}

static bool is_filled(const char *cell)
{
    return *cell != '\0';
}

/* Splits by the surest separator that gives three numbers or, failing that, by the one that gives the most.
 * Tabs that do no more than blanks would do are blanks. */
static char split_by_numbers(struct csv_row *row, const char *start, const char *end,
                             bool (*is_such)(const char *))
{
    char best = CSV_BLANKS;
    int most = 0, filled = 0;
    for (const char *separator = CSV_SEPARATORS; *separator; separator++) {
        table_split(row, start, end, *separator);
        int count = row->written_count > 1 ? csv_count(row, is_such) : 0;
        if ((most < AXES && count > most) ||
            (best == '\t' && *separator == CSV_BLANKS && row->count == filled)) {
            best = *separator;
            most = count;
            filled = csv_count(row, is_filled);
        }
    }
    table_split(row, start, end, best);
    return best;
}

static int count_numbers(struct table *table, const struct csv_line *line)
{
    split_by_numbers(&table->row, line->start, line->end, numeral_starts);
    return csv_count(&table->row, numeral_starts);
}

static bool is_text_line(const struct csv_line *line)
{
    return !table_is_decoration(line) && !table_is_comment(line);
}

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
    int axes = name_columns(table, wishes);
    return axes == AXES || (axes && count_numbers(table, line) == 0) ? axes : 0;
}

static bool is_header(struct table *table, const struct wishes *wishes, const struct csv_line *line)
{
    for (const char *separator = CSV_SEPARATORS; *separator; separator++)
        if (try_header(table, wishes, line, *separator))
            return true;
    return false;
}

/* The next line of the file's top, unless that is `limit`. */
static bool next_above(const struct table *table, struct csv_line *line, const struct csv_line *limit)
{
    return line->next != limit->start && line->next - table->text < TOP_BYTES_MAX &&
           line->next_number <= TOP_LINES_MAX && csv_next_record(line);
}

/* The first line of numbers that no header follows closely. Its start is NULL if there is none. */
static struct csv_line find_first_row(struct table *table, const struct wishes *wishes)
{
    struct csv_line line = csv_begin(table->text), first = {0};
    bool has_header = false;
    for (int rows = 0; rows < ROWS_ABOVE_HEADER_MAX && next_above(table, &line, &(struct csv_line){0});) {
        if (!is_text_line(&line))
            continue;
        if (is_header(table, wishes, &line)) {
            has_header = true;
            first.start = NULL;
        } else if (first.start) {
            rows++;
        } else if (count_numbers(table, &line) >= 2) {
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
    for (struct csv_line line = csv_begin(table->text); next_above(table, &line, first);)
        for (const char *separator = CSV_SEPARATORS; *separator; separator++) {
            int axes = try_header(table, wishes, &line, *separator),
                shift = axes ? fit_row(table, &line, first) : -1;
            bool may_be_remark = table_is_comment(&line) || (table->columns && !wishes->has_headings) ||
                                 (axes && shift < 0 && csv_is_spaced(*separator) && first->start &&
                                  count_numbers(table, first) == AXES && table->width > table->row.count);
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

static bool fail_at(struct table *table, const struct csv_line *line)
{
    table->line = *line;
    return false;
}

/* Lines of words between the header and the first row belong to the header, and may give units. */
static void read_units(struct table *table, const struct csv_line *first)
{
    for (struct csv_line line = table->line = table->header; next_above(table, &line, first);
         table->line = line) {
        bool is_comment = table_is_comment(&line), is_missing = true, is_known = true;
        if (table_is_decoration(&line))
            continue;
        if (count_numbers(table, &line) > 0)
            return;
        csv_split(&table->row, line.start + is_comment, line.end, table->separator);
        for (int axis = 0; axis < AXES && table->headings[axis].column >= 0; axis++) {
            is_missing = is_missing && table_is_missing(table_cell(table, axis));
            is_known = is_known && (heading_unit(table_cell(table, axis)) || !*table_cell(table, axis));
        }
        if (is_missing && !is_comment && strspn(line.start, " \t,;|-") < (size_t)(line.end - line.start))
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

/* The heading above a column of the rows. */
static const char *heading_above(const struct table *table, int column)
{
    return csv_cell(&table->header_row, column - (table->width - table->header_row.count));
}

static bool is_index(const struct table *table, int column)
{
    const char *heading = heading_above(table, column);
    return table->header_row.count > 0 && (*heading ? heading_has_word(heading, INDEXES) : column == 0);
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
            return fail_at(table, &table->header);
        }
    for (struct csv_line line = csv_begin(table->text); next_above(table, &line, &table->header);)
        if (is_text_line(&line) && table_read_row(table, &line)) {
            FAIL(error, ERROR_INPUT,
                 "this looks like a row, but the header is below it, on line %" PRId64
                 "; move it, or start it with #",
                 table->header.number);
            return fail_at(table, &line);
        }
    if (table->named_axes == AXES || table->columns || !first->start || !table_read_row(table, first))
        return true;
    for (int column = 0; column < table->row.count; column++)
        if (numeral_is(table->row.cells[column]) && !is_wanted(table, column) && !is_index(table, column)) {
            FAIL(error, ERROR_INPUT,
                 "no heading is %s, and \"%.60s\" may or may not be it; give --columns with two headings, or "
                 "three",
                 text_first_word(table->keys[2].words).text, heading_above(table, column));
            return fail_at(table, &table->header);
        }
    warnings_add(&table->warnings, "no heading is %s, so that is taken as 0",
                 text_first_word(table->keys[2].words).text);
    return true;
}

/* Splits the first row of a table that has no known header. */
static void split_first_row(struct table *table, const struct csv_line *first)
{
    const char *hash = memchr(first->start, '#', (size_t)(first->end - first->start));
    table->separator = split_by_numbers(&table->row, first->start, hash ? hash : first->end, numeral_is);
    if (hash && csv_count(&table->row, numeral_is) < AXES)
        table->separator = split_by_numbers(&table->row, first->start, first->end, numeral_is);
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
static bool read_titles(struct table *table, const struct csv_line *first, struct error *error)
{
    struct csv_row *row = &table->header_row;
    struct csv_line header = {0};
    for (struct csv_line line = csv_begin(table->text); next_above(table, &line, first);) {
        int numbers = count_numbers(table, &line);
        bool has_word = csv_count(&table->row, is_filled) > numbers;
        bool is_as_wide = headings_split(row, &line, table->separator) && row->count == table->width;
        bool is_missing = row->count > 1 && csv_count(row, table_is_missing) >= row->count - 1;
        if (is_text_line(&line) && (numbers ? is_as_wide || !has_word : is_missing && is_as_wide)) {
            FAIL(error, ERROR_INPUT,
                 "this row lacks numbers that the next ones have; complete it, or start it with #");
            return fail_at(table, &line);
        }
        if (is_text_line(&line) && numbers)
            warnings_add(&table->warnings, "line %" PRId64 " is left out as a title", line.number);
        header = is_as_wide && !numbers && !table_is_decoration(&line) ? line : header;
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
        if (!numeral_is(row->cells[column]) || is_index(table, column))
            continue;
        if (heading_has_word(heading_above(table, column), NO_COORDINATES))
            return FAIL(error, ERROR_INPUT,
                        "no headings are x, y and z, and \"%.60s\" is no such coordinate; name the three "
                        "with --columns",
                        heading_above(table, column));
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

static bool take_wishes(struct table *table, const struct wishes *wishes, struct error *error)
{
    if (wishes->has_headings && !wishes->header_axes)
        return FAIL(
            error, ERROR_INPUT,
            "no header has the headings of --columns %s; check them, or give the columns' numbers, from 1",
            table->columns);
    for (int k = 0; k < KEYS_MAX; k++) {
        int column = wishes->header_axes ? wishes->as_header[k].column : column_numbered(wishes->items[k]);
        table->headings[k] = heading_at(&table->header_row, column);
        if (wishes->header_axes && wishes->as_header[k].unit)
            table->headings[k].unit = wishes->as_header[k].unit;
    }
    if (table->headings[0].column < 0 || table->headings[1].column < 0)
        return FAIL(error, ERROR_INPUT,
                    "--columns is \"%s\"; name two or three coordinates, by heading or by number from 1",
                    table->columns);
    table->named_axes = table->headings[2].column < 0 ? 2 : AXES;
    table->has_own_words |= wishes->header_axes > 0;
    return true;
}

static bool open_plain(struct table *table, const struct wishes *wishes, struct csv_line *first,
                       struct error *error)
{
    split_first_row(table, first);
    if (!read_titles(table, first, error))
        return false;
    split_first_row(table, first);
    if (!table->header.start && is_pandas_header(table, first)) {
        table->header = *first;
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
    if (!(table->columns ? take_wishes(table, wishes, error) : take_numbers(table, error)))
        return false;
    table->line.next = first->start;
    table->line.next_number = first->number;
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
    if (!read_wishes(table, &wishes, error))
        return false;
    struct csv_line first = find_first_row(table, &wishes);
    choose_header(table, &wishes, &first);
    table->has_own_words = !table->columns || wishes.has_own_words;
    if (table->named_axes) {
        if (!check_header(table, &first, error))
            return false;
    } else if (!first.start) {
        return FAIL(error, ERROR_INPUT, "it has no row of coordinates%s; give one for each position",
                    strnlen(text, TOP_LINES_MAX) < TOP_LINES_MAX ? ""
                                                                 : " in its first 10,000 lines or 1 MiB");
    } else {
        for (int k = 0; k < KEYS_MAX; k++)
            table->headings[k] = heading_at(&table->header_row, -1);
        if (!open_plain(table, &wishes, &first, error))
            return false;
    }
    if (table->header.start && table->header.start != first.start)
        read_units(table, &first);
    look_at_first_row(table, &first);
    return true;
}
