#include "harness/base/json.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/files.h"
#include "harness/base/text.h"

enum { FILE_LIMIT_BYTES = 256 << 20 };

static bool blame_position(const struct json_file *file, const char *position, struct error *error)
{
    long line = 1, column = 1;
    for (const char *at = text_skip_mark(file->text); at < position; at++) {
        if (*at == '\n' || (*at == '\r' && at[1] != '\n')) {
            line++;
            column = 1;
        } else if ((*at & 0xC0) != 0x80) {
            column++;
        }
    }
    error_prefix(error, "%s:%ld:%ld", file->path, line, column);
    return false;
}

/* Counts the keys and values that come before `target` in the text. True once it is found. */
static bool count_tokens_before(const cJSON *item, const cJSON *target, long *count)
{
    if (item == target)
        return true;
    *count += item->string ? 2 : 1;
    for (const cJSON *child = item->child; child; child = child->next)
        if (count_tokens_before(child, target, count))
            return true;
    return false;
}

/* Steps over one key, one plain value or one opening bracket of valid JSON. */
static const char *skip_token(const char *at)
{
    if (*at == '{' || *at == '[')
        return at + 1;
    if (*at != '"')
        return at + strcspn(at, " \t\r\n,]}");
    for (at++; *at != '"'; at++)
        at += *at == '\\';
    return at + 1;
}

bool json_file_blame(const struct json_file *file, const cJSON *item, struct error *error)
{
    static const char between_tokens[] = " \t\r\n,:]}";
    long count = 0;
    if (!count_tokens_before(file->root, item, &count))
        count = 0;
    const char *at = text_skip_mark(file->text);
    for (at += strspn(at, between_tokens); count > 0 && *at; count--) {
        at = skip_token(at);
        at += strspn(at, between_tokens);
    }
    return blame_position(file, at, error);
}

static bool check_unique_keys(const struct json_file *file, const cJSON *item, struct error *error)
{
    enum { LARGEST_CHECKED = 1000 }; /* the check is quadratic, and larger objects are not typed by hand */
    bool is_checked = cJSON_IsObject(item) && cJSON_GetArraySize(item) <= LARGEST_CHECKED;
    for (const cJSON *child = item->child; child; child = child->next) {
        if (is_checked && json_member(item, child->string) != child) {
            FAIL(error, ERROR_INPUT, "the key \"%s\" appears twice; keep one", child->string);
            return json_file_blame(file, child, error);
        }
        if (!check_unique_keys(file, child, error))
            return false;
    }
    return true;
}

bool json_file_load(struct json_file *file, const char *path, struct error *error)
{
    size_t size_bytes;
    *file = (struct json_file){.path = path, .text = file_read(path, FILE_LIMIT_BYTES, &size_bytes, error)};
    if (!file->text)
        return false;
    if (strlen(file->text) != size_bytes)
        return FAIL(error, ERROR_INPUT, "%s holds zero bytes (UTF-16, or not text); save it as UTF-8 JSON",
                    path);
    return json_file_parse(file, error);
}

bool json_file_parse(struct json_file *file, struct error *error)
{
    const char *end = NULL;
    file->root = cJSON_ParseWithOpts(text_skip_mark(file->text), &end, true);
    if (file->root)
        return check_unique_keys(file, file->root, error);
    FAIL(error, ERROR_INPUT, "not valid JSON; look for a missing or extra comma, quote or bracket here");
    return blame_position(file, end ? end : file->text, error);
}

void json_file_destroy(struct json_file *file)
{
    cJSON_Delete(file->root);
    free(file->text);
    *file = (struct json_file){0};
}

cJSON *json_member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

const char *json_text(const cJSON *object, const char *key)
{
    const char *text = cJSON_GetStringValue(json_member(object, key));
    return text ? text : "";
}

double json_number(const cJSON *object, const char *key)
{
    const cJSON *item = json_member(object, key);
    return cJSON_IsNumber(item) ? item->valuedouble : NAN;
}

bool json_to_integer(const cJSON *item, int64_t *value)
{
    if (!cJSON_IsNumber(item) || !(fabs(item->valuedouble) <= JSON_MAX_INTEGER))
        return false;
    *value = (int64_t)item->valuedouble;
    return (double)*value == item->valuedouble;
}

cJSON *json_figure(double value)
{
    char digits[32];
    text_format(digits, sizeof digits, "%.6g", value);
    return cJSON_CreateNumber(strtod(digits, NULL));
}

void json_add_figure(cJSON *object, const char *key, double value)
{
    if (isfinite(value))
        json_set(object, key, json_figure(value));
}

void json_set(cJSON *object, const char *key, cJSON *item)
{
    bool is_taken = json_member(object, key) ? cJSON_ReplaceItemInObjectCaseSensitive(object, key, item)
                                             : cJSON_AddItemToObject(object, key, item);
    if (!is_taken)
        cJSON_Delete(item);
}

void json_write_text(FILE *stream, const char *json)
{
    const char *plain = json;
    for (int length = 1; *json; json += length, length = 1) {
        int32_t character = (uint8_t)*json < 0x7F ? ' ' : text_character(json, &length);
        if (character != TEXT_NOT_UTF8 && !text_is_control(character))
            continue;
        fwrite(plain, 1, (size_t)(json - plain), stream);
        fprintf(stream, "\\u%04x", character == TEXT_NOT_UTF8 ? 0xFFFD : (unsigned)character);
        plain = json + length;
    }
    fputs(plain, stream);
}

bool json_print_line(FILE *stream, const cJSON *item, struct error *error)
{
    char *line = cJSON_PrintUnformatted(item);
    if (!line)
        return FAIL_MEMORY(error);
    json_write_text(stream, line);
    bool ok = fputc('\n', stream) != EOF && fflush(stream) == 0;
    if (!ok)
        FAIL(error, ERROR_SYSTEM, "cannot write the output: %s", strerror(errno));
    free(line);
    return ok;
}
