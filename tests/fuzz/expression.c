/* libFuzzer's entry. Any text must give a value, or an error with its column. */
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/space/expression.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    static const char *const names[] = {"a", "b", "word", "row"};
    static const struct datum values[] = {{.kind = DATUM_INTEGER, .integer = INT64_MIN},
                                          {.kind = DATUM_REAL, .real = 2.5},
                                          {.kind = DATUM_TEXT, .text = "yes"},
                                          {.kind = DATUM_LIST, .count = 3, .items = values}};
    struct error error = {0};
    struct datum result;
    char *text = strndup((const char *)data, size_bytes);
    if (!text)
        abort();
    struct expression *expression = expression_parse(text, names, COUNT_OF(names), &error);
    if (expression && expression_evaluate(expression, values, &result, &error))
        datum_spell(result);
    else if (error.kind != ERROR_INPUT || !text_starts_with(error.message, "column "))
        abort();
    expression_destroy(expression);
    free(text);
    return 0;
}
