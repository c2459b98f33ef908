/* Strings in fixed buffers. Every function truncates to fit and always terminates. */
#pragma once

#include "harness/base/common.h"

void text_copy(char *buffer, size_t size, const char *text);
void text_format(char *buffer, size_t size, const char *format, ...) PRINTF_LIKE(3);
void text_append(char *buffer, size_t size, const char *format, ...) PRINTF_LIKE(3);

/* Appends an item to a list separated by ", ". */
void text_list(char *buffer, size_t size, const char *item);

/* Replaces line breaks and other control characters with spaces. */
void text_flatten(char *text);

bool text_equal(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* True for a name that C allows. */
bool text_is_identifier(const char *text);

/* Parses a whole string as a decimal integer. */
bool text_to_integer(const char *text, int64_t *value);

/* Parses a whole string as strtod does. Where it cannot, *value is NAN. */
bool text_to_number(const char *text, double *value);

/* What follows the byte-order mark, if the text starts with one. */
char *text_skip_mark(const char *text);

/* A size for people, returned by value so that it can stand in an argument list: text_bytes(n).text. */
struct short_text {
    char text[32];
};
struct short_text text_bytes(double size_bytes);

/* An integer with thousands separators. */
struct short_text text_count(int64_t count);
