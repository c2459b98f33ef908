#include "harness/print/html.h"

#include <openssl/evp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

void html_text(FILE *stream, const char *text, size_t length)
{
    static const char *const entities[128] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"};
    int bytes;
    for (const char *end = text + length; text < end; text += bytes) {
        int32_t character = text_character(text, &bytes);
        if (character == TEXT_NOT_UTF8 || text + bytes > end)
            fputs("&#xFFFD;", stream);
        else if (character < (int32_t)COUNT_OF(entities) && entities[character])
            fputs(entities[character], stream);
        else
            fwrite(text, 1, (size_t)bytes, stream);
    }
}

void html_element(FILE *stream, const char *tag, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return;
    fprintf(stream, "<%s>", tag);
    html_text(stream, text, (size_t)length);
    fprintf(stream, "</%.*s>", (int)strcspn(tag, " "), tag);
    free(text);
}

bool html_table(FILE *stream, struct sheet *sheet, struct error *error)
{
    static const char *const tags[2][2] = {{"th", "th class=number"}, {"td", "td class=number"}};
    bool ok = sheet->failure.kind == ERROR_NONE || FAIL_MEMORY(error), is_empty[SHEET_COLUMNS_MAX] = {0};
    size_t row_count = ok ? sheet_row_count(sheet) : 0;
    for (int column = 0; row_count && column < sheet->column_count; column++)
        is_empty[column] = sheet_column_is_empty(sheet, column);
    for (size_t row = 0; row_count && row <= row_count; row++) {
        fputs(row == 0 ? "<div class=sheet><table><thead><tr>" : "<tr>", stream);
        for (int column = 0; column < sheet->column_count; column++)
            if (!is_empty[column])
                html_element(stream, tags[row > 0][sheet->is_numeric[column]], "%s",
                             sheet_cell_at(sheet, row, column));
        fputs(row == 0          ? "</tr></thead><tbody>\n"
              : row < row_count ? "</tr>\n"
                                : "</tr></tbody></table></div>\n",
              stream);
    }
    sheet_discard(sheet);
    return ok;
}

bool html_picture(FILE *stream, const char *svg, const char *description, struct error *error)
{
    size_t size_bytes = strlen(svg);
    unsigned char *base64 = allocate(size_bytes / 3 + 2, 4, error);
    bool ok = base64 != NULL;
    if (ok) {
        EVP_EncodeBlock(base64, (const unsigned char *)svg, (int)size_bytes);
        fputs("<img alt=\"", stream);
        html_text(stream, description, strlen(description));
        fprintf(stream, "\" src=\"data:image/svg+xml;base64,%s\">\n", base64);
    }
    free(base64);
    return ok;
}

void html_diff(FILE *stream, const char *diff)
{
    fputs("<pre class=diff>", stream);
    for (size_t length; *diff; diff += length + (diff[length] == '\n')) {
        length = strcspn(diff, "\n");
        bool is_heading =
            text_starts_with(diff, "--- ") || text_starts_with(diff, "+++ ") || !strchr("+- @", *diff);
        html_element(stream,
                     is_heading     ? "b"
                     : *diff == '+' ? "ins"
                     : *diff == '-' ? "del"
                     : *diff == '@' ? "i"
                                    : "span",
                     "%.*s\n", (int)length, diff);
    }
    fputs("</pre>\n", stream);
}
