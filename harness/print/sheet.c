#include "harness/print/sheet.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

static void add_column(struct sheet *sheet, const char *heading, bool is_numeric)
{
    assert(sheet->column_count < SHEET_COLUMNS_MAX);
    sheet->is_numeric[sheet->column_count++] = is_numeric;
    sheet_cell(sheet, "%s", heading);
}

void sheet_text_column(struct sheet *sheet, const char *heading)
{
    add_column(sheet, heading, false);
}

void sheet_number_column(struct sheet *sheet, const char *heading)
{
    add_column(sheet, heading, true);
}

void sheet_cell(struct sheet *sheet, const char *format, ...)
{
    if (sheet->failure.kind != ERROR_NONE ||
        !grow(&sheet->cells, sheet->cell_count, sizeof *sheet->cells, &sheet->failure))
        return;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&sheet->cells[sheet->cell_count], format, arguments) >= 0)
        text_flatten(sheet->cells[sheet->cell_count++]);
    else
        FAIL_MEMORY(&sheet->failure);
    va_end(arguments);
}

void sheet_number(struct sheet *sheet, double value, int decimals, const char *suffix)
{
    enum { DECIMALS_MAX = 9 };
    if (value != 0 && fabs(value) < pow(10, -decimals))
        decimals = (int)fmin(1 - floor(log10(fabs(value))), DECIMALS_MAX);
    if (isfinite(value))
        sheet_cell(sheet, "%.*f%s", decimals, value, suffix);
    else
        sheet_cell(sheet, "%s", "");
}

void sheet_figure(struct sheet *sheet, double value)
{
    int decimals = 3;
    for (double rest = fabs(value); rest >= 10 && decimals > 0; decimals--)
        rest /= 10;
    sheet_number(sheet, value, fabs(value) < 1 ? 4 : decimals, "");
}

struct rate_text rate_describe(double rate)
{
    static const char *const prefixes[] = {"", " k", " M", " G", " T"};
    size_t prefix = 0;
    for (; rate >= 1000 && prefix + 1 < COUNT_OF(prefixes); prefix++)
        rate /= 1000;
    struct rate_text result;
    text_format(result.text, sizeof result.text, "%.*f%s", rate < 10 ? 2 : 1, rate, prefixes[prefix]);
    return result;
}

size_t sheet_row_count(const struct sheet *sheet)
{
    return sheet->cell_count && sheet->column_count ? sheet->cell_count / (size_t)sheet->column_count - 1 : 0;
}

const char *sheet_cell_at(const struct sheet *sheet, size_t row, int column)
{
    return sheet->cells[row * (size_t)sheet->column_count + (size_t)column];
}

static bool needs_escape(char character)
{
    return strchr("|<\\`", character) != NULL;
}

static int printed_width(const char *text)
{
    int width = 0;
    for (; *text; text++)
        width += ((*text & 0xC0) != 0x80) + needs_escape(*text);
    return width;
}

/* 0 for a column with nothing under its heading. */
static int column_width(const struct sheet *sheet, int column)
{
    int64_t width = 0;
    for (size_t row = 1; row <= sheet_row_count(sheet); row++)
        width = max_i64(width, printed_width(sheet_cell_at(sheet, row, column)));
    return width ? (int)max_i64(width, printed_width(sheet_cell_at(sheet, 0, column))) : 0;
}

bool sheet_column_is_empty(const struct sheet *sheet, int column)
{
    return column_width(sheet, column) == 0;
}

static void print_row(const struct sheet *sheet, size_t row, const int *widths, FILE *stream)
{
    for (int column = 0; column < sheet->column_count; column++) {
        const char *text = sheet_cell_at(sheet, row, column);
        int padding = widths[column] - printed_width(text);
        if (widths[column] == 0)
            continue;
        fprintf(stream, "| %*s", sheet->is_numeric[column] ? padding : 0, "");
        for (; *text; text++)
            fprintf(stream, "%s%c", needs_escape(*text) ? "\\" : "", *text);
        fprintf(stream, "%*s ", sheet->is_numeric[column] ? 0 : padding, "");
    }
    fputs("|\n", stream);
}

static void print_rule(const struct sheet *sheet, const int *widths, FILE *stream)
{
    for (int column = 0; column < sheet->column_count; column++)
        for (int i = 0; widths[column] && i < widths[column] + 3; i++)
            fputc(i == 0 ? '|' : i == widths[column] + 2 && sheet->is_numeric[column] ? ':' : '-', stream);
    fputs("|\n", stream);
}

bool sheet_finish(struct sheet *sheet, FILE *stream, struct error *error)
{
    bool ok = sheet->failure.kind == ERROR_NONE;
    if (!ok)
        *error = sheet->failure;
    if (ok && sheet_row_count(sheet) > 0) {
        int widths[SHEET_COLUMNS_MAX] = {0};
        for (int column = 0; column < sheet->column_count; column++)
            widths[column] = column_width(sheet, column);
        print_row(sheet, 0, widths, stream);
        print_rule(sheet, widths, stream);
        for (size_t row = 1; row <= sheet_row_count(sheet); row++)
            print_row(sheet, row, widths, stream);
    }
    sheet_discard(sheet);
    return ok;
}

void sheet_discard(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->cell_count; i++)
        free(sheet->cells[i]);
    free(sheet->cells);
    *sheet = (struct sheet){0};
}
