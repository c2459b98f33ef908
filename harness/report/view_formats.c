#include "harness/report/view_formats.h"

#include <string.h>

#include "harness/base/text.h"
#include "harness/print/csv.h"

static bool print_markdown(struct view *view, FILE *stream, struct error *error)
{
    if (sheet_row_count(&view->sheet) == 0)
        return true;
    fprintf(stream, "%s\n\n", view->caption);
    bool ok = sheet_finish(&view->sheet, stream, error);
    fprintf(stream, "%s%s", view->footnotes[0] ? "\n" : "", view->footnotes);
    return ok;
}

static bool print_json(struct view *view, FILE *stream, struct error *error)
{
    bool ok = true;
    for (const cJSON *row = view->rows->child; ok && row; row = row->next)
        ok = json_print_line(stream, row, error);
    return ok;
}

/* Copies a row's members, those of inner objects as "outer.inner", and notes their names in `columns`. */
static void flatten(const cJSON *object, const char *prefix, cJSON *flat, cJSON *columns)
{
    for (const cJSON *member = object->child; member; member = member->next) {
        char name[256];
        text_format(name, sizeof name, "%s%s%s", prefix, prefix[0] ? "." : "", member->string);
        if (cJSON_IsObject(member)) {
            flatten(member, name, flat, columns);
            continue;
        }
        json_set(flat, name, cJSON_Duplicate(member, true));
        json_set(columns, name, cJSON_CreateString(name));
    }
}

static bool print_csv(struct view *view, FILE *stream, struct error *error)
{
    cJSON *columns = cJSON_CreateObject(), *rows = cJSON_CreateArray(), *row;
    bool ok = cJSON_AddItemToArray(rows, columns) || FAIL_MEMORY(error);
    for (row = view->rows->child; ok && row; row = row->next) {
        cJSON *flat = cJSON_CreateObject();
        flatten(row, "", flat, columns);
        ok = cJSON_AddItemToArray(rows, flat) || FAIL_MEMORY(error);
    }
    cJSON_ArrayForEach (row, rows)
        for (const cJSON *column = columns->child; ok && column; column = column->next) {
            ok = csv_write_item(stream, json_member(row, column->string), CSV_QUOTE_IF_NEEDED, error);
            fputc(column->next ? ',' : '\n', stream);
        }
    cJSON_Delete(rows);
    return ok;
}

static void print_latex_text(const char *text, size_t length, FILE *stream)
{
    static const char *const names[128] = {['\\'] = "\\textbackslash{}",
                                           ['~'] = "\\textasciitilde{}",
                                           ['^'] = "\\textasciicircum{}",
                                           ['<'] = "\\textless{}",
                                           ['>'] = "\\textgreater{}",
                                           ['|'] = "\\textbar{}",
                                           ['['] = "{[}",
                                           ['*'] = "{*}"};
    for (size_t i = 0; i < length; i++) {
        unsigned char character = (unsigned char)text[i];
        if (character < COUNT_OF(names) && names[character])
            fputs(names[character], stream);
        else
            fprintf(stream, "%s%c", strchr("&%$#_{}", character) ? "\\" : "", character);
    }
}

static void print_latex_row(const struct sheet *sheet, size_t row, const bool *is_shown, FILE *stream)
{
    const char *separator = "";
    for (int column = 0; column < sheet->column_count; column++)
        if (is_shown[column]) {
            const char *text = sheet_cell_at(sheet, row, column);
            fputs(separator, stream);
            print_latex_text(text, strlen(text), stream);
            separator = " & ";
        }
    fputs(row == 0 || row == sheet_row_count(sheet) ? " \\\\\n\\hline\n" : " \\\\\n", stream);
}

/* A table environment that needs no package. */
static bool print_latex(struct view *view, FILE *stream, struct error *error)
{
    const struct sheet *sheet = &view->sheet;
    bool is_shown[SHEET_COLUMNS_MAX] = {0};
    (void)error;
    if (sheet_row_count(sheet) == 0)
        return true;
    fputs("\\begin{table}\n\\centering\n\\caption{", stream);
    print_latex_text(view->caption, strlen(view->caption) - text_ends_with(view->caption, ":"), stream);
    fputs("}\n\\begin{tabular}{", stream);
    for (int column = 0; column < sheet->column_count; column++) {
        is_shown[column] = !sheet_column_is_empty(sheet, column);
        fputs(!is_shown[column] ? "" : sheet->is_numeric[column] ? "r" : "l", stream);
    }
    fputs("}\n\\hline\n", stream);
    for (size_t row = 0; row <= sheet_row_count(sheet); row++)
        print_latex_row(sheet, row, is_shown, stream);
    fputs("\\end{tabular}\n", stream);
    const char *rest = view->footnotes, *note;
    for (size_t length; (note = view_next_footnote(&rest, &length)) != NULL;) {
        fputs("\\par{\\footnotesize ", stream);
        print_latex_text(note, length, stream);
        fputs("\\par}\n", stream);
    }
    fputs("\\end{table}\n", stream);
    return true;
}

const char *view_next_footnote(const char **rest, size_t *length)
{
    if (!**rest)
        return NULL;
    const char *note = *rest + (text_starts_with(*rest, "- ") ? 2 : 0);
    *length = strcspn(note, "\n");
    *rest = note + *length + (note[*length] == '\n');
    return note;
}

view_printer *view_printer_find(const char *name, struct error *error)
{
    if (!name || text_equal(name, "markdown") || text_equal(name, "md"))
        return print_markdown;
    view_printer *printer = text_equal(name, "csv")     ? print_csv
                            : text_equal(name, "latex") ? print_latex
                            : text_equal(name, "json")  ? print_json
                                                        : NULL;
    if (!printer)
        FAIL(error, ERROR_INPUT, "unknown format \"%s\"; use markdown, csv, latex or json", name);
    return printer;
}
