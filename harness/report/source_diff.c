#include "harness/report/source_diff.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

enum { CONTEXT_LINES = 3, TABLE_CELLS_MAX = 1 << 24 };

struct line {
    const char *text;
    int length;
    char sign; /* in an edit script: ' ', '-' or '+' */
};

struct lines {
    size_t count;
    struct line *items;
};

static bool add_line(struct lines *lines, struct line line, char sign, struct error *error)
{
    if (!grow(&lines->items, lines->count, sizeof *lines->items, error))
        return false;
    line.sign = sign;
    lines->items[lines->count++] = line;
    return true;
}

static bool split(const char *text, struct lines *lines, struct error *error)
{
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        if (!add_line(lines, (struct line){text, (int)length, 0}, ' ', error))
            return false;
    }
    return true;
}

static bool lines_equal(const struct line *a, const struct line *b)
{
    return a->length == b->length && memcmp(a->text, b->text, (size_t)a->length) == 0;
}

/* By the longest common subsequence. Texts too long for its table keep only their common beginning. */
static bool align(const struct lines *a, const struct lines *b, struct lines *script, struct error *error)
{
    size_t width = b->count + 1;
    bool has_table = (a->count + 1) * width <= TABLE_CELLS_MAX, ok = true;
    int *common = allocate(has_table ? (a->count + 1) * width : 1, sizeof *common,
                           error); /* of the rest from i and j */
    if (!common)
        return false;
    for (size_t i = a->count; has_table && i-- > 0;)
        for (size_t j = b->count; j-- > 0;) {
            int *cell = &common[i * width + j];
            *cell = lines_equal(&a->items[i], &b->items[j]) ? cell[width + 1] + 1
                                                            : (int)max_i64(cell[width], cell[1]);
        }
    for (size_t i = 0, j = 0; ok && (i < a->count || j < b->count);)
        if (i < a->count && j < b->count && lines_equal(&a->items[i], &b->items[j])) {
            ok = add_line(script, a->items[i++], ' ', error);
            j++;
        } else if (i < a->count && (j == b->count || !has_table ||
                                    common[(i + 1) * width + j] >= common[i * width + j + 1])) {
            ok = add_line(script, a->items[i++], '-', error);
        } else if (j < b->count) {
            ok = add_line(script, b->items[j++], '+', error);
        }
    free(common);
    return ok;
}

/* A NULL file is an empty one. The caller frees script->items. */
static bool make_script(const cJSON *before, const cJSON *after, struct lines *script, struct error *error)
{
    struct lines a = {0}, b = {0};
    *script = (struct lines){0};
    bool ok = split(before ? before->valuestring : "", &a, error) && split(after->valuestring, &b, error) &&
              align(&a, &b, script, error);
    free(a.items);
    free(b.items);
    return ok;
}

static bool is_near_change(const struct lines *script, size_t at)
{
    for (size_t i = at > CONTEXT_LINES ? at - CONTEXT_LINES : 0; i <= at + CONTEXT_LINES && i < script->count;
         i++)
        if (script->items[i].sign != ' ')
            return true;
    return false;
}

static void print_hunks(const struct lines *script, FILE *stream)
{
    size_t old_line = 1, new_line = 1;
    for (size_t at = 0; at < script->count;) {
        size_t end = at, old_count = 0, new_count = 0;
        for (; end < script->count && is_near_change(script, end); end++) {
            old_count += script->items[end].sign != '+';
            new_count += script->items[end].sign != '-';
        }
        if (end == at) {
            at++, old_line++, new_line++;
            continue;
        }
        fprintf(stream, "@@ -%zu,%zu +%zu,%zu @@\n", old_line - !old_count, old_count, new_line - !new_count,
                new_count);
        for (; at < end; at++)
            fprintf(stream, "%c%.*s\n", script->items[at].sign, script->items[at].length,
                    script->items[at].text);
        old_line += old_count;
        new_line += new_count;
    }
}

/* Sets *twin to the unused file that shares the most lines with this one, if that is a third of them or more.
 */
static bool find_twin(const cJSON *unused, const cJSON *file, const cJSON **twin, struct error *error)
{
    double best = 1.0 / 3;
    bool ok = true;
    for (const cJSON *other = unused->child; ok && other; other = other->next) {
        struct lines script;
        double kept = 0;
        ok = make_script(other, file, &script, error);
        for (size_t i = 0; i < script.count; i++)
            kept += script.items[i].sign == ' ';
        double similarity = 2 * kept / ((double)script.count + kept + 1e-9);
        if (similarity >= best) {
            best = similarity;
            *twin = other;
        }
        free(script.items);
    }
    return ok;
}

static bool print_file(const cJSON *before, cJSON *unused, const cJSON *file, FILE *stream,
                       struct error *error)
{
    const cJSON *twin = json_member(before, file->string);
    if (twin && text_equal(twin->valuestring, file->valuestring))
        return true;
    struct lines script = {0};
    bool ok = (twin || find_twin(unused, file, &twin, error)) && make_script(twin, file, &script, error);
    fprintf(stream, "--- %s\n+++ %s\n", twin ? twin->string : "/dev/null", file->string);
    print_hunks(&script, stream);
    free(script.items);
    if (twin)
        cJSON_DeleteItemFromObjectCaseSensitive(unused, twin->string);
    return ok;
}

char *source_diff(const cJSON *before, const cJSON *after, struct error *error)
{
    char *text = NULL;
    size_t size_bytes;
    cJSON *unused = cJSON_Duplicate(before, true);
    FILE *stream = open_memstream(&text, &size_bytes);
    bool ok = (stream && unused) || FAIL_MEMORY(error);
    for (const cJSON *file = after->child; file; file = file->next)
        cJSON_DeleteItemFromObjectCaseSensitive(unused, file->string);
    for (const cJSON *file = after->child; ok && file; file = file->next)
        ok = print_file(before, unused, file, stream, error);
    for (const cJSON *file = ok ? unused->child : NULL; file; file = file->next)
        fprintf(stream, "No longer used: %s\n", file->string);
    cJSON_Delete(unused);
    if (stream && fclose(stream) != 0)
        ok = FAIL_MEMORY(error);
    if (ok)
        return text;
    free(text);
    return NULL;
}
