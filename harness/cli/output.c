#include "harness/cli/output.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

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
    char *line = strdup(text);
    if (line)
        text_flatten(line);
    printf("%s: %s\n", label, line ? line : text_shown(text).text);
    free(line);
}

bool print_lines(const char *text, int limit)
{
    const char *start = text;
    while (*text && limit > 0)
        limit -= *text++ == '\n';
    text_printf(stdout, "%.*s", (int)(text - start), start);
    return !*text;
}
