/* XYZ: frames of a count, a title and that many atoms. In extended XYZ the title holds Properties, Lattice
 * and pbc. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/apps/sdh/points.h"
#include "harness/base/table.h"
#include "harness/base/text.h"

enum { VALUE_BYTES = 1024 };

struct reader {
    struct points *points;
    struct csv_line line, title;
    int64_t count_line;
    struct decimal_mark mark;
    int x_column, width; /* of this frame; the width is 0 until Properties or the first atom gives it */
    struct csv_row row;
};

static bool next_filled(struct csv_line *line)
{
    while (csv_next_line(line))
        if (!table_is_decoration(line) && !table_is_comment(line))
            return true;
    return false;
}

/* A whole number alone on its line, but for a spreadsheet's empty cells or a comment. */
static bool read_count(const struct csv_line *line, int64_t *count)
{
    const char *start = csv_skip_blanks(line->start, line->end), *after = start + strspn(start, "0123456789");
    const char *rest = after + strspn(after, " \t,;");
    *count = after > start && after - start < 18 ? strtoll(start, NULL, 10) : -1;
    return *count >= 0 && (rest == line->end || *rest == '#');
}

/* Lines of words may come before the first count. */
static bool find_first_count(struct csv_line *line)
{
    int64_t count;
    while (next_filled(line) && line->number < 100) {
        if (read_count(line, &count))
            return true;
        if (strcspn(line->start, "0123456789,;\t") < (size_t)(line->end - line->start))
            break;
    }
    return false;
}

bool points_are_xyz(const char *text)
{
    struct csv_line line = csv_begin(text);
    return find_first_count(&line);
}

/* The value of KEY=VALUE in a title, in any letter case, without its quotes or brackets. */
static bool find_value(const struct csv_line *title, const char *key, char value[VALUE_BYTES])
{
    size_t length = strlen(key);
    bool is_quoted = false;
    for (const char *at = title->start; at < title->end; is_quoted ^= *at++ == '"') {
        if (is_quoted || (at > title->start && !strchr(" \t,;", at[-1])) || strncasecmp(at, key, length) != 0)
            continue;
        const char *start = at + length + strspn(at + length, " ");
        if (*start++ != '=')
            continue;
        start += strspn(start, " ");
        bool is_nested = text_starts_with(start, "[["), is_enclosed = *start && strchr("\"'[{", *start);
        const char *end = is_nested ? memmem(start, (size_t)(title->end - start), "]]", 2)
                                    : start + is_enclosed +
                                          strcspn(start + is_enclosed, is_enclosed ? "\"']}\r\n" : " \t\r\n");
        text_format(value, VALUE_BYTES, "%.*s", (int)min_i64(end ? end - start : 0, VALUE_BYTES), start);
        for (char *mark = value; (mark = strpbrk(mark, "\"'[]{,"));)
            *mark = ' ';
        return true;
    }
    return false;
}

static bool split_value(struct reader *reader, const char *key, char separator)
{
    char value[VALUE_BYTES];
    bool is_there = find_value(&reader->title, key, value);
    if (is_there)
        csv_split(&reader->row, value, value + strlen(value), separator);
    return is_there;
}

/* NAME:TYPE:COLUMNS for each group of columns. */
static bool read_properties(struct reader *reader, struct error *error)
{
    const struct csv_row *row = &reader->row;
    reader->x_column = -1;
    reader->width = 0;
    if (!split_value(reader, "Properties", ':'))
        return true;
    for (int i = 0; i < row->count; i += 3) {
        int64_t columns;
        if (!text_to_integer(csv_cell(row, i + 2), &columns) || columns < 1 || columns > CSV_CELLS_MAX)
            return FAIL(error, ERROR_INPUT,
                        "Properties gives \"%.40s\" no count; write NAME:TYPE:COUNT for each", row->cells[i]);
        if (text_is_among(row->cells[i], "pos positions") && columns == 3)
            reader->x_column = reader->width;
        reader->width += (int)columns;
    }
    return reader->x_column >= 0 ||
           FAIL(error, ERROR_INPUT, "Properties has no positions; add pos:R:3 for them");
}

static bool read_pbc(struct reader *reader, bool is_periodic[3], struct error *error)
{
    const struct csv_row *row = &reader->row;
    bool is_given = split_value(reader, "pbc", CSV_BLANKS);
    for (int axis = 0; axis < 3; axis++) {
        const char *word = !is_given ? "T" : csv_cell(row, row->count == 1 ? 0 : axis);
        is_periodic[axis] = text_is_among(word, "T true 1");
        if (!is_periodic[axis] && !text_is_among(word, "F false 0"))
            return FAIL(error, ERROR_INPUT, "pbc has \"%.40s\"; give T or F for each axis", word);
    }
    return true;
}

static bool read_cell(struct reader *reader, double periods[3], struct error *error)
{
    const struct csv_row *row = &reader->row;
    bool is_periodic[3];
    if (reader->points->ignores_cells || !split_value(reader, "Lattice", CSV_BLANKS))
        return true;
    struct numeral vectors[3][3];
    for (int i = 0; i < 9; i++)
        if (row->count != 9 || !numeral_read(row->cells[i], &vectors[i / 3][i % 3]))
            return FAIL(error, ERROR_INPUT,
                        "Lattice is not nine numbers; give the cell's three vectors, or --box");
    if (!read_pbc(reader, is_periodic, error))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        const struct numeral *vector = vectors[axis];
        double side = fabs(vector[axis].value),
               skew = fabs(vector[(axis + 1) % 3].value) + fabs(vector[(axis + 2) % 3].value);
        if (is_periodic[axis] && !(skew <= 1e-9 * side))
            return FAIL(error, ERROR_INPUT,
                        "its Lattice is a skewed (triclinic) or turned cell, and only a rectangular box "
                        "along x, y and z can be "
                        "periodic; give such a supercell, or --box none");
        if (is_periodic[axis] && !(side == 0 || (side >= 1 / POINTS_LARGEST && side <= POINTS_LARGEST)))
            return FAIL(error, ERROR_INPUT, "its Lattice has a side of %g; correct it", side);
        periods[axis] = is_periodic[axis] ? side : 0;
    }
    return true;
}

/* Up to any comment, by blanks or else by what a spreadsheet puts between cells. */
static void split_atom(struct csv_row *row, const struct csv_line *line)
{
    const char *hash = memchr(line->start, '#', (size_t)(line->end - line->start)),
               *end = hash ? hash : line->end;
    size_t length = (size_t)(end - line->start);
    csv_split(row, line->start, end, memchr(line->start, ';', length) ? ';' : CSV_BLANKS);
    if (row->count < 3 || text_ends_with(row->cells[0], ","))
        csv_split(row, line->start, end, ',');
}

/* Without Properties, x follows a name or an atomic number, unless the title is a header that says otherwise.
 */
static bool find_columns(struct reader *reader, struct error *error)
{
    struct csv_row *row = &reader->row;
    split_atom(row, &reader->line);
    struct numeral first;
    bool is_number = numeral_read(csv_cell(row, 0), &first);
    int width = row->count;
    split_atom(row, &reader->title);
    int x = heading_find(row, "x");
    if (row->count == width && x >= 0 && heading_find(row, "y") == x + 1 && heading_find(row, "z") == x + 2)
        reader->x_column = x;
    else if (width > 3 && is_number && first.value != floor(first.value))
        return FAIL(error, ERROR_INPUT,
                    "it starts with %g, which is no name or atomic number; say where x, y and z are with "
                    "Properties= in the title",
                    first.value);
    else
        reader->x_column = width > 3 || !is_number;
    return true;
}

static bool read_position(struct reader *reader, double position[3], struct error *error)
{
    if (reader->x_column < 0 && !find_columns(reader, error))
        return false;
    split_atom(&reader->row, &reader->line);
    if (reader->width && reader->row.count != reader->width)
        return FAIL(error, ERROR_INPUT, "it has %d columns, and Properties has %d; make them agree",
                    reader->row.count, reader->width);
    for (int axis = 0; axis < 3; axis++) {
        const char *cell = csv_cell(&reader->row, reader->x_column + axis);
        struct numeral numeral;
        if (!numeral_read(cell, &numeral) || numeral.unit)
            return FAIL(error, ERROR_INPUT,
                        "%c is \"%.40s\"; give a plain number, or correct the count on line %" PRId64,
                        "xyz"[axis], cell, reader -> title.number - 1);
        if (!decimal_mark_note(&reader->mark, &numeral, cell, error))
            return false;
        position[axis] = numeral.value;
    }
    return true;
}

static bool blame(const struct reader *reader, struct error *error)
{
    error_prefix(error, "line %" PRId64, reader->line.number);
    return false;
}

/* A list may have a count and no title. Then the line after the count is a plain atom, and one atom is
 * missing. */
static bool lacks_title(struct reader *reader, int64_t count)
{
    struct csv_line line = reader->line;
    const struct csv_row *row = &reader->row;
    if (reader->points->count > 0 || !csv_next_line(&line))
        return false;
    split_atom(&reader->row, &line);
    int width = row->count, numbers = csv_count(row, numeral_is);
    if (numbers != 3 || (width != 3 && (width != 4 || numeral_is(row->cells[0]))))
        return false;
    while (count > 0 && next_filled(&line))
        count--;
    split_atom(&reader->row, &line);
    return count == 1 && row->count == width;
}

static bool read_frame(struct reader *reader, struct error *error)
{
    struct points *points = reader->points;
    int64_t count, count_line = reader->line.number;
    if (!read_count(&reader->line, &count))
        return FAIL(error, ERROR_INPUT,
                    "line %" PRId64 ": there is more after the points that line %" PRId64
                    " counts; correct that count, or start a frame with its own",
                    count_line, reader->count_line);
    reader->count_line = count_line;
    if (lacks_title(reader, count))
        warnings_add(&points->warnings, "line %" PRId64 " is read as a point, and not as a title",
                     count_line + 1);
    else
        csv_next_line(&reader->line);
    reader->title = reader->line;
    if (count == 0)
        return true;
    if (!points_add_frame(points, error) || !read_properties(reader, error) ||
        !read_cell(reader, points->frames[points->frame_count - 1].periods, error))
        return blame(reader, error);
    for (int64_t i = 0; i < count; i++) {
        double position[3];
        if (!next_filled(&reader->line))
            return FAIL(error, ERROR_INPUT,
                        "line %" PRId64 " counts %" PRId64 " points, but %" PRId64
                        " follow the title line; is it cut short?",
                        count_line, count, i);
        if (!read_position(reader, position, error))
            return blame(reader, error);
        if (!points_add(points, position, reader->line.number, error))
            return false;
    }
    return true;
}

bool points_from_xyz(struct points *points, const char *text, struct error *error)
{
    struct reader *reader = allocate(1, sizeof *reader, error);
    if (!reader)
        return false;
    reader->points = points;
    reader->line = csv_begin(text);
    bool ok = true;
    for (bool has_frame = find_first_count(&reader->line); ok && has_frame;
         has_frame = next_filled(&reader->line))
        ok = read_frame(reader, error);
    free(reader);
    return ok;
}
