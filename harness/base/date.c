#include "harness/base/date.h"

#include <string.h>
#include <time.h>

const char *date_parse(const char *text, struct date *date)
{
    struct tm fields = {0}, zone = {0};
    const char *at = strptime(text, "%Y-%m-%d", &fields);
    at = at && *at && strchr("Tt- _", *at) ? strptime(at + 1, "%H:%M:%S", &fields) : NULL;
    if (!at)
        return NULL;
    int day = fields.tm_mday, length = *at == '.' ? 1 + (int)strspn(at + 1, "0123456789") : 0;
    const char *end = strptime(at + length, "%z", &zone);
    int64_t second = timegm(&fields);
    *date = (struct date){second - zone.tm_gmtoff, at, length, end != NULL, fields.tm_mday != day};
    return end ? end : at + length;
}

struct short_text date_text(int64_t second)
{
    struct short_text result;
    strftime(result.text, sizeof result.text, "%FT%T", gmtime_r(&(time_t){second}, &(struct tm){0}));
    return result;
}
