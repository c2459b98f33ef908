/* What cJSON lacks: errors with positions, and short ways to read members. */
#pragma once

#include <cjson/cJSON.h>
#include <stdio.h>

#include "harness/base/error.h"

/* The largest integer that a JSON number is sure to print and read back exactly. */
#define JSON_MAX_INTEGER 999999999999999

/* A parsed file that remembers its text, so that errors can give a line and column. */
struct json_file {
    const char *path;
    char *text;
    cJSON *root;
};

/* Accepts a byte-order mark and CRLF. A key that appears twice in an object is an error. */
bool json_file_load(struct json_file *file, const char *path, struct error *error);
bool json_file_parse(struct json_file *file, struct error *error); /* one that has its path and text */
void json_file_destroy(struct json_file *file);

/* Puts "PATH:LINE:COLUMN: " of an item (of its key, if it has one) before the error's message.
 * It returns false. */
bool json_file_blame(const struct json_file *file, const cJSON *item, struct error *error);

/* Members of an object. A missing member, or one of another type, gives NULL, "" or NAN. */
cJSON *json_member(const cJSON *object, const char *key);
const char *json_text(const cJSON *object, const char *key);
double json_number(const cJSON *object, const char *key);

bool json_to_integer(const cJSON *item, int64_t *value);

/* Adds a number rounded to 6 significant digits, or nothing if it is not finite. */
void json_add_figure(cJSON *object, const char *key, double value);
cJSON *json_figure(double value);

/* Sets a member, replacing any earlier one. The object takes the item. */
void json_set(cJSON *object, const char *key, cJSON *item);

/* Writes printed JSON as UTF-8 that is safe on a terminal. A byte that is not UTF-8 becomes U+FFFD. */
void json_write_text(FILE *stream, const char *json);

/* Writes one line in that way, and flushes it. */
bool json_print_line(FILE *stream, const cJSON *item, struct error *error);
