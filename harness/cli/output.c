#include "harness/cli/output.h"

bool print_json_lines(const cJSON *rows, struct error *error)
{
    const cJSON *row;
    cJSON_ArrayForEach (row, rows)
        if (!json_print_line(stdout, row, error))
            return false;
    return true;
}

bool print_sheet(struct sheet *sheet, struct error *error)
{
    if (sheet_row_count(sheet) > 0)
        putchar('\n');
    return sheet_finish(sheet, stdout, error);
}

void print_field(const char *label, const char *text)
{
    if (!text || !text[0])
        return;
    printf("%s: ", label);
    for (; *text; text++)
        putchar((unsigned char)*text < ' ' ? ' ' : *text);
    putchar('\n');
}
