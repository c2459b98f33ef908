#include "tests/unit/styles.h"

#include <ctype.h>
#include <string.h>

#include "harness/base/text.h"

#define PICK(random, ...) \
    ((const char *const[]){__VA_ARGS__}[random_below(random, COUNT_OF(((const char *const[]){__VA_ARGS__})))])

enum { X, Y, Z, NAME, ERROR, REMARK, COLUMNS };

struct style {
    const char *separator, *line_end, *row_end, *number_format, *unit_format;
    bool is_spaced, has_decimal_comma, quotes_all;
    int order[COLUMNS], count;
};

static bool one_in(struct random *random, int64_t chances)
{
    return random_below(random, chances) == 0;
}

static struct style pick_style(struct random *random, bool has_header)
{
    struct style style = {.separator = PICK(random, ",", ", ", ";", " ; ", "\t", " ", "   ", "|"),
                          .line_end = PICK(random, "\n", "\r\n", "\r"),
                          .number_format = PICK(random, "%.2f", "%g", "%.8e", "%+.4f", "%10.2f"),
                          .unit_format = PICK(random, "%s", "%s", "%s (m)", "%s [m]", "%s_m", "%s/m"),
                          .has_decimal_comma = one_in(random, 3),
                          .quotes_all = one_in(random, 5)};
    style.is_spaced = !style.separator[strspn(style.separator, " ")];
    style.row_end = one_in(random, 5) ? style.separator : "";
    for (int column = 0; column < COLUMNS; column++)
        if (column <= Z || ((has_header || column == NAME) && one_in(random, 2)))
            style.order[style.count++] = column;
    for (int i = style.count - 1; has_header && i > 0; i--) {
        int64_t other = random_below(random, i + 1);
        int column = style.order[i];
        style.order[i] = style.order[other];
        style.order[other] = column;
    }
    return style;
}

/* As a CSV writer does: in quotes if it must be. */
static void put_cell(char *text, const struct style *style, const char *cell, bool is_first,
                     bool may_hold_spaces)
{
    cell += strspn(cell, " ") * (style->is_spaced || style->quotes_all);
    bool is_quoted =
        style->quotes_all ||
        (style->is_spaced ? !may_hold_spaces && strchr(cell, ' ')
                          : strchr(cell, style->separator[strspn(style->separator, " ")]) != NULL);
    text_append(text, STYLED_BYTES, "%s%s", is_first ? "" : style->separator, is_quoted ? "\"" : "");
    for (; *cell; cell++)
        text_append(text, STYLED_BYTES, is_quoted && *cell == '"' ? "%c\"" : "%c", *cell);
    text_append(text, STYLED_BYTES, "%s", is_quoted ? "\"" : "");
}

static void put_number(char *text, const struct style *style, const char *digits, bool is_first)
{
    char cell[64];
    text_copy(cell, sizeof cell, digits);
    if (style->has_decimal_comma && strchr(cell, '.'))
        *strchr(cell, '.') = ',';
    put_cell(text, style, cell, is_first, false);
}

static void put_header(struct styled_table *table, const struct style *style, struct random *random)
{
    int64_t choices = 1, letter_case = random_below(random, 3);
    while (table->headings[0][choices])
        choices++;
    int64_t choice = random_below(random, choices);
    text_append(table->text, STYLED_BYTES, "%s",
                style->quotes_all ? "" : PICK(random, "", "", "", "# ", "#"));
    for (int i = 0; i < style->count; i++) {
        int column = style->order[i];
        char cell[64];
        text_format(cell, sizeof cell,
                    column <= Z       ? style->unit_format
                    : column == ERROR ? "%s_err"
                                      : "%s",
                    column <= Z || column == ERROR ? table->headings[column % ERROR][choice]
                    : column == NAME               ? "name"
                                                   : "remark");
        for (size_t at = 0; cell[at] && (letter_case == 2 || (letter_case == 1 && at == 0)); at++)
            cell[at] = (char)toupper((unsigned char)cell[at]);
        put_cell(table->text, style, cell, i == 0, true);
    }
    text_append(table->text, STYLED_BYTES, "%s%s", style->row_end, style->line_end);
}

static void put_row(struct styled_table *table, int row, const struct style *style, struct random *random)
{
    for (int i = 0; i < style->count; i++) {
        int column = style->order[i];
        char cell[64] = "0.25";
        if (column <= Z) {
            table->values[row][column] = (double)(random_below(random, 1200) - 8000 + 3000 * row) / 4;
            text_format(cell, sizeof cell, style->number_format, table->values[row][column]);
        }
        if (column == NAME)
            text_format(table->names[row], sizeof table->names[row], "%s%c",
                        PICK(random, "A", "Pad ", "NGC, ", "a;b", "12\" ", "O'", "x_", "Lat"), 'p' + row);
        if (column <= Z || column == ERROR)
            put_number(table->text, style, cell, i == 0);
        else
            put_cell(table->text, style,
                     column == NAME ? table->names[row]
                                    : PICK(random, "ok", "moved in 2021", "see #4", "x, y"),
                     i == 0, false);
    }
    text_append(table->text, STYLED_BYTES, "%s%s", style->row_end, style->line_end);
}

void styled_table_make(struct styled_table *table, struct random *random)
{
    bool has_header = table->needs_header || !one_in(random, 4);
    struct style style = pick_style(random, has_header);
    memset(table->names, 0, sizeof table->names);
    text_copy(table->text, STYLED_BYTES, one_in(random, 4) ? "\xEF\xBB\xBF" : "");
    if (one_in(random, 2))
        text_append(table->text, STYLED_BYTES, "%s%s",
                    PICK(random, "Survey of the field", "# made on 2024-03-01", "Positions in x, y and z",
                         "% a comment", ""),
                    style.line_end);
    for (const char *const *site = table->site; site && *site; site += 2) {
        put_cell(table->text, &style, site[0], true, false);
        put_number(table->text, &style, site[1], false);
        text_append(table->text, STYLED_BYTES, "%s%s", style.row_end, style.line_end);
    }
    if (has_header)
        put_header(table, &style, random);
    table->row_count = 2 + (int)random_below(random, STYLED_ROWS_MAX - 1);
    for (int row = 0; row < table->row_count; row++) {
        put_row(table, row, &style, random);
        if (one_in(random, 6))
            text_append(table->text, STYLED_BYTES, "%s%s", PICK(random, "", "  ", "# checked", ",,,"),
                        style.line_end);
    }
}
