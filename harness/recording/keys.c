#include "harness/recording/keys.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/base/text.h"

enum { CARD_KEY_BYTES = 8, USUAL_LINES_BYTES = 1024 };

bool keys_is_card(const uint8_t *bytes)
{
    for (int i = 0; i < CARD_BYTES; i++)
        if (bytes[i] == '\n' || (i < CARD_KEY_BYTES && (bytes[i] < ' ' || bytes[i] > '~')))
            return false;
    return bytes[0] != ' ' && bytes[0] != '#' && bytes[CARD_KEY_BYTES] == '=';
}

static bool is_blank(char character)
{
    return character == ' ' || character == '\t' || character == '\0';
}

static const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && is_blank(*at))
        at++;
    return at;
}

static const char *find_any(const char *at, const char *end, const char *characters)
{
    while (at < end && (!*at || !strchr(characters, *at)))
        at++;
    return at;
}

static void take_value(const char *start, const char *end, char value[KEY_VALUE_BYTES])
{
    start = skip_blanks(start, end);
    while (end > start && is_blank(end[-1]))
        end--;
    int64_t length = min_i64(end - start, KEY_VALUE_BYTES - 1);
    for (int64_t i = 0; i < length; i++)
        value[i] = (char)(start[i] >= ' ' && start[i] <= '~' ? start[i] : '?');
    value[length] = '\0';
}

static bool find_card(const struct keys *keys, const char *key, char value[KEY_VALUE_BYTES])
{
    char start[CARD_KEY_BYTES + 2];
    text_format(start, sizeof start, "%-8s=", key);
    for (int64_t offset = 0; offset + CARD_BYTES <= keys->size_bytes; offset += CARD_BYTES) {
        const char *card = keys->text + offset, *end = card + CARD_BYTES;
        if (memcmp(card, start, CARD_KEY_BYTES + 1) != 0)
            continue;
        const char *at = skip_blanks(card + CARD_KEY_BYTES + 1, end);
        bool is_quoted = at < end && *at == '\'';
        take_value(at + is_quoted, find_any(at + is_quoted, end, is_quoted ? "'" : "/"), value);
        return true;
    }
    return false;
}

static bool find_line(const struct keys *keys, const char *key, char value[KEY_VALUE_BYTES])
{
    const char *at = keys->text, *text_end = at + strnlen(at, (size_t)keys->size_bytes);
    at = text_end - at >= 3 ? text_skip_mark(at) : at;
    for (size_t length = strlen(key); at < text_end;) {
        const char *line_end = find_any(at, text_end, "\r\n"), *end = find_any(at, line_end, "#");
        at = skip_blanks(at, end);
        if ((size_t)(find_any(at, end, " \t") - at) == length && memcmp(at, key, length) == 0) {
            take_value(at + length, end, value);
            return true;
        }
        at = line_end + (line_end < text_end);
    }
    return false;
}

bool keys_text(const struct keys *keys, const char *key, char value[KEY_VALUE_BYTES])
{
    value[0] = '\0';
    return keys->has_cards ? find_card(keys, key, value) : find_line(keys, key, value);
}

bool keys_peek_lines(struct keys *keys, struct stream *stream, const char *key, struct error *error)
{
    char value[KEY_VALUE_BYTES];
    for (int64_t size_bytes = USUAL_LINES_BYTES;; size_bytes *= 2) {
        if (!stream_peek(stream, size_bytes + KEY_VALUE_BYTES, error))
            return false;
        *keys = (struct keys){(const char *)stream->data, min_i64(stream->size_bytes, size_bytes), false};
        bool is_found = keys_text(keys, key, value);
        keys->size_bytes =
            min_i64(stream->size_bytes, size_bytes + KEY_VALUE_BYTES); /* the rest of its value */
        if (is_found || size_bytes == LINES_MAX_BYTES)
            return true;
    }
}

bool keys_equal(const struct keys *keys, const char *key, const char *expected)
{
    char value[KEY_VALUE_BYTES];
    return keys_text(keys, key, value) && strcasecmp(value, expected) == 0;
}

bool keys_integer(const struct keys *keys, const char *key, int64_t fallback, int64_t *value,
                  struct error *error)
{
    char text[KEY_VALUE_BYTES];
    *value = fallback;
    if (!keys_text(keys, key, text) || (fallback != KEY_REQUIRED && text_equal(text, "unset")))
        return fallback != KEY_REQUIRED ||
               FAIL(error, ERROR_INPUT, "its header has no %s; it is corrupt or not %s", key,
                    keys->has_cards ? "GUPPI RAW" : "PSRDADA");
    if (!text_to_integer(text, value)) {
        double number;
        text_to_number(text, &number);
        *value = number >= 0 && number < 0x1p53 && number == floor(number) ? (int64_t)number : -1;
    }
    return (*value >= 0 && *value <= 1ll << 60) ||
           FAIL(error, ERROR_INPUT, "%s is \"%s\", not a whole number from 0 to 2^60; correct the header",
                key, text);
}

double keys_number(const struct keys *keys, const char *key)
{
    char text[KEY_VALUE_BYTES];
    keys_text(keys, key, text);
    double number;
    return text_to_number(text, &number) && fabs(number) > 1e-15 && fabs(number) < 1e15 ? number : 0;
}
