#include "harness/base/warnings.h"

#include <stdarg.h>

#include "harness/base/ranks.h"
#include "harness/base/text.h"

void warnings_add(struct warnings *warnings, const char *format, ...)
{
    if (warnings->count++ >= (int64_t)COUNT_OF(warnings->texts))
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warnings->texts[warnings->count - 1], sizeof warnings->texts[0], format, arguments);
    va_end(arguments);
}

void warnings_print(const struct warnings *warnings, const char *path)
{
    int64_t kept = min_i64(warnings->count, COUNT_OF(warnings->texts));
    if (ranks_self().rank > 0)
        return;
    for (int64_t i = 0; i < kept; i++)
        fprintf(stderr, "warning: %s: %s\n", text_shown(path).text, text_shown(warnings->texts[i]).text);
    if (warnings->count > kept)
        fprintf(stderr, "warning: %s: and %s more like these\n", text_shown(path).text,
                text_count(warnings->count - kept).text);
}
