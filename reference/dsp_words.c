#include "reference/dsp_words.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

void words_refuse(struct words *words, const char *format, ...)
{
    if (words->failure.kind != ERROR_NONE)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words->failure.message, sizeof words->failure.message, format, arguments);
    va_end(arguments);
    words->failure.kind = ERROR_INPUT;
}

const char *words_text(struct words *words, const char *key)
{
    const char *value = NULL;
    text_list(words->known, sizeof words->known, key);
    for (int i = 0; i < words->count; i++)
        if (text_starts_with(words->items[i], key) && words->items[i][strlen(key)] == '=') {
            if (value)
                words_refuse(words, "%s is given twice; give it once", key);
            value = words->items[i] + strlen(key) + 1;
            words->is_read[i] = true;
        }
    return value;
}

double words_number(struct words *words, const char *key, double fallback, double minimum, double maximum)
{
    const char *text = words_text(words, key);
    char *end = NULL;
    double value = text ? strtod(text, &end) : fallback;
    if (!text && isnan(value))
        words_refuse(words, "%s is missing; give %s=NUMBER", key, key);
    else if (text && (end == text || *end || !isfinite(value)))
        words_refuse(words, "%s is \"%s\"; give a number", key, text);
    else if (text && value <= 0 && minimum == DBL_MIN)
        words_refuse(words, "%s is %s; give a number above 0", key, text);
    else if (text && (value < minimum || value > maximum))
        words_refuse(words, "%s is %s; give a number from %.10g to %.10g", key, text, minimum, maximum);
    else
        return value;
    return fmin(fmax(1, minimum), maximum);
}

double words_positive(struct words *words, const char *key)
{
    return words_number(words, key, NAN, DBL_MIN, DBL_MAX);
}

int64_t words_integer(struct words *words, const char *key, double fallback, double minimum, double maximum)
{
    double value = words_number(words, key, fallback, minimum, maximum);
    if (value != floor(value))
        words_refuse(words, "%s is %.10g; give a whole number", key, value);
    return (int64_t)value;
}

int words_choice(struct words *words, const char *key, int fallback, const char *const *choices)
{
    const char *text = words_text(words, key);
    char list[256] = "";
    for (int i = 0; text && choices[i]; i++) {
        if (text_equal(text, choices[i]))
            return i;
        text_list(list, sizeof list, choices[i]);
    }
    if (text)
        words_refuse(words, "%s is \"%s\"; give one of %s", key, text, list);
    return fallback;
}

bool words_finish(const struct words *words, struct error *error)
{
    /* A misspelt key is the cause of the missing one; a wrong value may be the cause of an unread key. */
    bool is_missing = strstr(words->failure.message, " is missing;") != NULL;
    for (int i = 0; i < words->count && (words->failure.kind == ERROR_NONE || is_missing); i++) {
        const char *word = words->items[i];
        if (!strchr(word, '='))
            return FAIL(error, ERROR_INPUT, "\"%s\" has no value; write KEY=VALUE", word);
        if (!words->is_read[i])
            return FAIL(error, ERROR_INPUT, "unknown key \"%.*s\"; it takes %s", (int)strcspn(word, "="),
                        word, words->known[0] ? words->known : "none");
    }
    if (words->failure.kind != ERROR_NONE)
        *error = words->failure;
    return words->failure.kind == ERROR_NONE;
}
