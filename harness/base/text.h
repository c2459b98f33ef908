/* Strings in fixed buffers. Every function truncates to fit and always terminates. */
#pragma once

#include <stdio.h>

#include "harness/base/common.h"

void text_copy(char *buffer, size_t size, const char *text);
void text_format(char *buffer, size_t size, const char *format, ...) PRINTF_LIKE(3);
void text_append(char *buffer, size_t size, const char *format, ...) PRINTF_LIKE(3);

/* Appends an item to a list separated by ", ". */
void text_list(char *buffer, size_t size, const char *item);

/* Users' text stays text. These turn what a terminal would obey (control characters, and marks that reverse
 * the direction of writing) into spaces, and bytes that are not UTF-8 into question marks. */
void text_flatten(char *text);
struct shown_text {
    char text[1024];
};
struct shown_text text_shown(const char *text);  /* a flattened copy, for an argument list */
void text_print(FILE *stream, const char *text); /* of any length; it keeps tabs and the ends of lines */
void text_printf(FILE *stream, const char *format, ...) PRINTF_LIKE(2); /* likewise */

/* The character that starts a text, and its length in bytes. A byte that is not UTF-8 gives TEXT_NOT_UTF8. */
enum { TEXT_NOT_UTF8 = -1 };
int32_t text_character(const char *text, int *length);
bool text_is_control(int32_t character);
bool text_is_utf8(const char *text);

bool text_equal(const char *a, const char *b);
int text_compare(const void *a, const void *b); /* strcmp, for search.h */
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* True if the word, in any letter case, is one of a list separated by spaces. */
bool text_is_among(const char *word, const char *list);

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

/* What comes before the first space. */
struct short_text text_first_word(const char *text);

/* An integer with thousands separators. */
struct short_text text_count(int64_t count);
