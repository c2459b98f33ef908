/* XYZ files, and columns separated by commas, semicolons, tabs or spaces. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/apps/sdh/points.h"
#include "harness/base/csv.h"
#include "harness/base/text.h"

enum { FIELDS_MAX = 256, HEADER_BYTES = 4096 };
static const char BLANKS[] = " \t";

struct reader {
    char *rest;
    int64_t line_number;
    int64_t promised; /* by an XYZ file's first line; else -1 */

    int field_count;
    const char *fields[FIELDS_MAX];
    char header[HEADER_BYTES]; /* a copy of a line that may be one */
    bool is_spaced; /* any run of blanks separates this line's fields, so an empty one cannot be seen */

    int width;      /* fields in the header or the first row; 0 before either */
    int columns[3]; /* of x, y and z */
    bool has_tabbed_header;
    char decimal_mark;  /* 0 until one is seen */
    struct error stray; /* about a short row at the top, which is a title only if a header follows */
};

static char *next_line(struct reader *reader)
{
    reader->line_number++;
    return csv_next_line(&reader->rest);
}

/* The first of these outside double quotes, or the end. */
static char *find_unquoted(char *text, const char *characters)
{
    for (bool is_quoted = false; *text && (is_quoted || !strchr(characters, *text)); text++)
        is_quoted ^= *text == '"';
    return text;
}

static const char *separators_of(const struct reader *reader, char *line)
{
    bool has_commas = *find_unquoted(line, ","), has_tabs = strchr(line, '\t') && !strstr(line, ",\t");
    if (*find_unquoted(line, ";"))
        return ";";
    if (has_tabs && (has_commas || reader->has_tabbed_header))
        return "\t";
    return has_commas ? "," : BLANKS;
}

static void split(struct reader *reader, char *line, const char *separators)
{
    reader->is_spaced = separators == BLANKS;
    reader->field_count = csv_split(line, separators, reader->fields, FIELDS_MAX);
}

/* Takes a decimal comma, and Fortran's D for an exponent. */
static bool to_number(const char *field, double *value)
{
    char text[128];
    if (strlen(field) >= sizeof text)
        return false;
    text_copy(text, sizeof text, field);
    for (char *at = text; *at; at++)
        *at = (char)(*at == ',' ? '.' : *at == 'D' || *at == 'd' ? 'e' : *at);
    return text_to_number(text, value) && !strpbrk(text, "xX");
}

static int count_numbers(const struct reader *reader)
{
    int count = 0;
    double value;
    for (int i = 0; i < reader->field_count; i++)
        count += to_number(reader->fields[i], &value);
    return count;
}

/* Looks for headings x, y and z, each perhaps with a unit: "X", "x_nm", "x (m)". */
static bool find_headings(struct reader *reader)
{
    int columns[3] = {-1, -1, -1}, width = 0;
    for (int i = 0; i < reader->field_count; i++) {
        const char *name = reader->fields[i];
        for (int axis = 0; axis < 3; axis++)
            if (columns[axis] < 0 && strncasecmp(name, &"xyz"[axis], 1) == 0 && strchr(" _([/", name[1]))
                columns[axis] = width;
        width += !reader->is_spaced || (name[0] != '(' && name[0] != '[');
    }
    if (columns[0] < 0 || columns[1] < 0 || columns[2] < 0)
        return false;
    memcpy(reader->columns, columns, sizeof columns);
    reader->width = width;
    reader->stray.kind = ERROR_NONE;
    return true;
}

/* If tabs alone set the headings apart, they do so in the rows too, and a cell may be empty or hold a space.
 */
static bool read_header(struct reader *reader, const char *line)
{
    char *copy = reader->header;
    text_copy(copy, sizeof reader->header, line);
    split(reader, copy, "\t");
    if (find_headings(reader))
        return reader->has_tabbed_header = true;
    text_copy(copy, sizeof reader->header, line);
    split(reader, copy, separators_of(reader, copy));
    return find_headings(reader);
}

/* Without headings, the first row must have just three numbers; labels may stand beside them. */
static bool find_columns(struct reader *reader, struct error *error)
{
    double value;
    if (count_numbers(reader) != 3)
        return FAIL(error, ERROR_INPUT,
                    "it has %d numbers; give three, or a header that names every column, with x, y and z",
                    count_numbers(reader));
    for (int i = 0, axis = 0; i < reader->field_count && axis < 3; i++)
        if (to_number(reader->fields[i], &value))
            reader->columns[axis++] = i;
    reader->width = reader->field_count;
    return true;
}

static bool add_point(struct reader *reader, struct points *points, struct error *error)
{
    if (!grow(&points->values, (size_t)points->count, 3 * sizeof *points->values, error))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        const char *field =
            reader->columns[axis] < reader->field_count ? reader->fields[reader->columns[axis]] : "";
        if (!to_number(field, &points->values[3 * points->count + axis]))
            return FAIL(error, ERROR_INPUT, "%c is \"%.40s\"; give a plain number", "xyz"[axis], field);
        const char *mark = strpbrk(field, ".,");
        if (mark && reader->decimal_mark && *mark != reader->decimal_mark)
            return FAIL(error, ERROR_INPUT,
                        "%c is \"%.40s\", but earlier numbers have '%c'; use one decimal mark, and none for "
                        "thousands",
                        "xyz"[axis], field, reader -> decimal_mark);
        if (mark)
            reader->decimal_mark = *mark;
    }
    points->count++;
    return true;
}

static bool read_row(struct reader *reader, struct points *points, struct error *error)
{
    bool is_first = points->count == 0;
    if (is_first && count_numbers(reader) == 0)
        return true;
    if (is_first && !reader->width && count_numbers(reader) < 3) {
        if (reader->stray.kind == ERROR_NONE && !find_columns(reader, &reader->stray))
            error_prefix(&reader->stray, "line %" PRId64, reader->line_number);
        return true;
    }
    bool fits =
        reader->is_spaced ? reader->field_count == reader->width : reader->field_count <= reader->width;
    if (fits)
        return add_point(reader, points, error);
    if (is_first) /* a header that does not fit may be a remark that mentions x, y and z */
        return find_columns(reader, error) && add_point(reader, points, error);
    return FAIL(error, ERROR_INPUT, "it has %d columns, and the first row has %d; make them agree",
                reader->field_count, reader->width);
}

/* An XYZ row is a name or atomic number, then x, y, z and perhaps more. */
static bool read_atom(struct reader *reader, struct points *points, struct error *error)
{
    if (points->count == reader->promised)
        return FAIL(error, ERROR_INPUT,
                    "there is more after the %" PRId64 " points that line 1 counts; give one frame",
                    reader->promised);
    if (points->count == 0)
        for (int axis = 0; axis < 3; axis++)
            reader->columns[axis] = axis + (reader->field_count > 3 || count_numbers(reader) < 3);
    return add_point(reader, points, error);
}

/* Where a comment starts, or the end. A spreadsheet's error, such as #N/A or #REF!, starts none. */
static char *find_comment(char *line)
{
    for (;; line++) {
        line = find_unquoted(line, "#");
        size_t length = *line ? strspn(line + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0") : 0;
        if (!text_starts_with(line, "#N/A") &&
            !(length > 0 && (line[length + 1] == '!' || line[length + 1] == '?')))
            return line;
    }
}

static bool read_line(struct reader *reader, char *line, struct points *points, struct error *error)
{
    bool is_at_top = points->count == 0 && reader->promised < 0;
    if (is_at_top && read_header(reader, line + (line[0] == '#')))
        return true;
    *find_comment(line) = '\0';
    split(reader, line, separators_of(reader, line));
    int64_t count;
    if (reader->field_count == 0)
        return true;
    if (reader->promised >= 0)
        return read_atom(reader, points, error);
    if (!is_at_top || reader->field_count > 1 || !text_to_integer(reader->fields[0], &count) || count < 0)
        return read_row(reader, points, error);
    reader->promised = count;
    next_line(reader); /* the title */
    return true;
}

bool points_from_text(struct points *points, char *text, struct error *error)
{
    struct reader reader = {.rest = text_skip_mark(text), .promised = -1};
    for (char *line = next_line(&reader); line; line = next_line(&reader))
        if (!read_line(&reader, line, points, error)) {
            error_prefix(error, "line %" PRId64, reader.line_number);
            return false;
        }
    if (reader.stray.kind != ERROR_NONE)
        return FAIL(error, ERROR_INPUT, "%s", reader.stray.message);
    return reader.promised <= points->count ||
           FAIL(error, ERROR_INPUT,
                "its first line counts %" PRId64 " points, but %" PRId64 " follow; is it cut short?",
                reader.promised, points->count);
}
