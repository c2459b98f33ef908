#include "harness/exchange/outline.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/exchange/gzip.h"

static const char SPACE[] = " \t\r\n", BETWEEN[] = " \t\r\n,";

long outline_line(const struct outline *outline, const char *position)
{
    long line = 1;
    for (const char *at = outline->text; at < position; at++)
        line += *at == '\n';
    return line;
}

/* Python writes these, which are not JSON. Each becomes {}, which cannot be taken for a number. */
static void blank_non_finite(char *at)
{
    static const char *const words[] = {"NaN", "Infinity", "-Infinity", NULL};
    for (const char *const *word = words; *word; word++)
        if (text_starts_with(at, *word)) {
            memset(at, ' ', strlen(*word));
            at[0] = '{';
            at[1] = '}';
        }
}

/* These give the place after what they skip, or NULL if the text ends first. */
static char *skip_string(char *at)
{
    for (at++; *at && *at != '"'; at++)
        at += *at == '\\' && at[1];
    return *at ? at + 1 : NULL;
}

static char *skip_value(char *at)
{
    for (int depth = 0; at && *at;) {
        if (depth == 0 && strchr(",]}", *at))
            return at;
        if (*at == '"') {
            at = skip_string(at);
            continue;
        }
        blank_non_finite(at);
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        if (depth == 0 && (*at == '}' || *at == ']'))
            return at + 1;
        at += 1 + strcspn(at + 1, "\"{}[],NI-");
    }
    return NULL;
}

static bool refuse(const struct outline *outline, const char *at, struct error *error)
{
    return FAIL(error, ERROR_INPUT, "line %ld is not valid JSON", outline_line(outline, at));
}

/* Moves past `"key":`, and ends the key with a zero. *at becomes NULL if the text ends first. */
static bool take_key(const struct outline *outline, char **at, const char **key, struct error *error)
{
    if (**at != '"')
        return refuse(outline, *at, error);
    *key = *at + 1;
    char *end = skip_string(*at), *colon = end ? end + strspn(end, SPACE) : NULL;
    *at = colon && *colon ? colon + 1 + strspn(colon + 1, SPACE) : NULL;
    if (end)
        end[-1] = '\0';
    return !*at || *colon == ':' || refuse(outline, colon, error);
}

static bool find_entries(struct outline *outline, char **at, struct error *error)
{
    bool has_keys = **at == '{';
    for (*at += 1 + strspn(*at + 1, SPACE); **at != (has_keys ? '}' : ']'); *at += strspn(*at, BETWEEN)) {
        const char *key;
        if (**at && has_keys && !take_key(outline, at, &key, error))
            return false;
        const char *start = *at;
        if (start && *start && *start != '{')
            return refuse(outline, start, error);
        *at = skip_value(*at);
        if (!*at)
            return true;
        if (!grow(&outline->entries, outline->entry_count, sizeof *outline->entries, error))
            return false;
        outline->entries[outline->entry_count++] = (struct span){start, *at};
    }
    ++*at;
    return true;
}

static bool take_member(struct outline *outline, char **at, const char *const *bodies, struct error *error)
{
    const char *key;
    if (!take_key(outline, at, &key, error) || !*at)
        return !*at;
    for (; !outline->body && *bodies && (**at == '{' || **at == '['); bodies++)
        if (text_equal(key, *bodies)) {
            outline->body = *bodies;
            return find_entries(outline, at, error);
        }
    const char *start = *at;
    *at = skip_value(*at);
    cJSON *value = *at ? cJSON_ParseWithLength(start, (size_t)(*at - start)) : NULL;
    if (value)
        json_set(outline->header, key, value);
    return value || !*at || refuse(outline, start, error);
}

bool outline_load(struct outline *outline, const char *path, const char *const *bodies, struct error *error)
{
    *outline = (struct outline){.text = gzip_read_text(path, error), .header = cJSON_CreateObject()};
    if (!outline->text)
        return false;
    char *at = text_skip_mark(outline->text);
    at += strspn(at, SPACE);
    if (*at++ != '{')
        return true;
    while (at && *(at += strspn(at, BETWEEN)) && *at != '}')
        if (!take_member(outline, &at, bodies, error))
            return FAIL(error, error->kind, "%s: %s; check that it is the right file", path, error->message);
    outline->is_cut_off = !at || !*at;
    return true;
}

void outline_release(struct outline *outline)
{
    free(outline->text);
    free(outline->entries);
    cJSON_Delete(outline->header);
}

cJSON *outline_entry(const struct outline *outline, size_t index, struct error *error)
{
    struct span span = outline->entries[index];
    cJSON *entry = cJSON_ParseWithLength(span.start, (size_t)(span.end - span.start));
    if (!entry)
        FAIL(error, ERROR_INPUT, "this entry is not valid JSON");
    return entry;
}

bool span_has_real(struct span entry, const char *name)
{
    char key[128];
    text_format(key, sizeof key, "\"%s\"", name);
    for (const char *at = entry.start;
         at < entry.end && (at = memmem(at, (size_t)(entry.end - at), key, strlen(key)));) {
        at += strlen(key) + strspn(at + strlen(key), SPACE);
        if (*at != ':')
            continue;
        at += 1 + strspn(at + 1, " \t\r\n-0123456789");
        return *at == '.' || *at == 'e' || *at == 'E';
    }
    return false;
}
