#include "harness/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void text_copy(char *buffer, size_t size, const char *text)
{
    size_t length = strnlen(text, size - 1);
    memmove(buffer, text, length);
    buffer[length] = '\0';
}

void text_format(char *buffer, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer, size, format, arguments);
    va_end(arguments);
}

void text_append(char *buffer, size_t size, const char *format, ...)
{
    size_t used = strlen(buffer);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer + used, size - used, format, arguments);
    va_end(arguments);
}

void text_list(char *buffer, size_t size, const char *item)
{
    text_append(buffer, size, "%s%s", buffer[0] ? ", " : "", item);
}

void text_flatten(char *text)
{
    for (; *text; text++)
        if (iscntrl((unsigned char)*text))
            *text = ' ';
}

bool text_equal(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

bool text_is_identifier(const char *text)
{
    static const char allowed[] = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return text[0] > '9' && !text[strspn(text, allowed)];
}

bool text_to_integer(const char *text, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return errno == 0 && end != text && *end == '\0' && !isspace((unsigned char)text[0]);
}

bool text_to_number(const char *text, double *value)
{
    char *end;
    double number = strtod(text, &end);
    bool ok = end != text && !*end;
    *value = ok ? number : NAN;
    return ok;
}

char *text_skip_mark(const char *text)
{
    return (char *)text + (text_starts_with(text, "\xEF\xBB\xBF") ? 3 : 0);
}

struct short_text text_bytes(double size_bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
    size_t unit = 0;
    for (; size_bytes >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        size_bytes /= 1000;
    struct short_text result;
    text_format(result.text, sizeof result.text, "%.3g %s", size_bytes, units[unit]);
    return result;
}

struct short_text text_count(int64_t count)
{
    char digits[24];
    text_format(digits, sizeof digits, "%" PRId64, count);
    struct short_text result = {{0}};
    size_t length = strlen(digits), used = 0;
    for (size_t i = 0; i < length; i++) {
        if (i > 0 && digits[i - 1] != '-' && (length - i) % 3 == 0)
            result.text[used++] = ',';
        result.text[used++] = digits[i];
    }
    return result;
}
