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

int32_t text_character(const char *text, int *length)
{
    static const int32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t first = (uint8_t)text[0];
    int bytes = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
    int32_t character = first & 0xFF >> bytes;
    *length = 1;
    if (first < 0xC0)
        return first < 0x80 ? first : TEXT_NOT_UTF8;
    for (int i = 1; i < bytes; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return TEXT_NOT_UTF8;
        character = character << 6 | (text[i] & 0x3F);
    }
    if (character < least[bytes] || character > 0x10FFFF || (character >= 0xD800 && character <= 0xDFFF))
        return TEXT_NOT_UTF8;
    *length = bytes;
    return character;
}

bool text_is_control(int32_t character)
{
    return (character >= 0 && character < ' ') || (character >= 0x7F && character <= 0x9F) ||
           (character >= 0x2028 && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
}

bool text_is_utf8(const char *text)
{
    for (int length; *text; text += length)
        if (text_character(text, &length) == TEXT_NOT_UTF8)
            return false;
    return true;
}

/* The length of the first character, and what is shown in its place, or 0. */
static char stand_in(const char *text, int *length)
{
    int32_t character = text_character(text, length);
    return (char)(character == TEXT_NOT_UTF8 ? '?' : text_is_control(character) ? ' ' : '\0');
}

void text_flatten(char *text)
{
    char *end = text;
    for (int length; *text; text += length) {
        char other = stand_in(text, &length);
        if (other)
            *end++ = other;
        else
            end = (char *)memmove(end, text, (size_t)length) + length;
    }
    *end = '\0';
}

struct shown_text text_shown(const char *text)
{
    struct shown_text shown;
    text_copy(shown.text, sizeof shown.text, text);
    text_flatten(shown.text);
    return shown;
}

void text_print(FILE *stream, const char *text)
{
    for (int length; *text; text += length) {
        char other = stand_in(text, &length);
        if (other && *text != '\t' && *text != '\n' && !text_starts_with(text, "\r\n"))
            fputc(other, stream);
        else
            fwrite(text, 1, (size_t)length, stream);
    }
}

void text_printf(FILE *stream, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return;
    text_print(stream, text);
    free(text);
}

bool text_equal(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

int text_compare(const void *a, const void *b)
{
    return strcmp(a, b);
}

bool text_is_among(const char *word, const char *list)
{
    size_t length = strlen(word);
    for (const char *at = list; length > 0 && *at; at++)
        if ((at == list || at[-1] == ' ') && (*at | 32) == (*word | 32) &&
            strncasecmp(at, word, length) == 0 && (at[length] == ' ' || !at[length]))
            return !strchr(word, ' ');
    return false;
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

struct short_text text_first_word(const char *text)
{
    struct short_text word;
    text_copy(word.text, (size_t)min_i64((int64_t)strcspn(text, " ") + 1, sizeof word.text), text);
    return word;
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
