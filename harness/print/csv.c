#include "harness/print/csv.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

void csv_write_text(FILE *stream, const char *text, enum csv_quoting quoting)
{
    char first = text[strspn(text, " ")];
    const char *quote = quoting == CSV_QUOTE_TEXT || strpbrk(text, ",;\"\t\r\n") ? "\"" : "";
    fprintf(stream, "%s%s", quote, first && strchr("=+-@\t\r\n", first) ? "'" : "");
    for (int length; *text; text += length) {
        int32_t character = text_character(text, &length);
        if (character == TEXT_NOT_UTF8)
            fputs("\uFFFD", stream);
        else if (text_is_control(character) && !strchr("\t\r\n", *text))
            fputc(' ', stream);
        else
            fprintf(stream, character == '"' ? "%.*s\"" : "%.*s", length, text);
    }
    fputs(quote, stream);
}

bool csv_write_item(FILE *stream, const cJSON *item, enum csv_quoting quoting, struct error *error)
{
    char *json = item && !cJSON_IsString(item) ? cJSON_PrintUnformatted(item) : NULL;
    const char *text = json ? json : cJSON_GetStringValue(item);
    if (text && (cJSON_IsNumber(item) || cJSON_IsBool(item)))
        fputs(text, stream);
    else if (text)
        csv_write_text(stream, text, quoting);
    bool ok = text || !item || FAIL_MEMORY(error);
    free(json);
    return ok;
}
