#include "harness/plan/edits.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/checkout.h"
#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/plan/source.h"

enum { SOURCE_LIMIT_BYTES = 16 << 20, DEPTH_MAX = 16 };

static cJSON *adopted; /* for the life of the process */

/* True for a file that the C compiler read. */
static bool is_host_code(const char *path, int depth)
{
    char line[PATH_MAX];
    text_format(line, sizeof line, "#include \"%s\"", path);
    if (text_ends_with(path, ".c") || text_starts_with(path, "variants/") ||
        text_starts_with(path, "reference/"))
        return true;
    for (const struct embedded_file *file = embedded_files; depth < DEPTH_MAX && file->path; file++)
        if (strstr(file->text, line) && is_host_code(file->path, depth + 1))
            return true;
    return false;
}

/* The checkout's text of a file, if it has one that is not this process's. */
static char *read_if_edited(const char *checkout, const char *path)
{
    struct error absent;
    char *text = file_read(path_join(checkout, path).text, SOURCE_LIMIT_BYTES, &(size_t){0}, &absent);
    if (text && !text_equal(text, embedded_text(path)))
        return text;
    free(text);
    return NULL;
}

/* An edit may include a file that is new since the build. */
static bool adopt(const char *checkout, const char *path, struct error *error)
{
    static const char quote[] = "\"kernels/";
    char *text = read_if_edited(checkout, path);
    bool is_kernel = text && !is_host_code(path, 0);
    bool ok = !is_kernel || (embedded_add(path, text, error) &&
                             (cJSON_AddStringToObject(adopted, path, text) || FAIL_MEMORY(error)));
    for (const char *at = is_kernel ? text : ""; ok && (at = strstr(at, quote)) != NULL; at++) {
        char named[PATH_MAX];
        text_format(named, sizeof named, "%.*s", (int)strcspn(at + 1, "\"\n"), at + 1);
        ok = embedded_text(named) || adopt(checkout, named, error);
    }
    free(text);
    return ok;
}

bool edits_adopt_checkout(struct error *error)
{
    char checkout[PATH_MAX];
    bool ok = true;
    adopted = checkout_find(checkout) ? cJSON_CreateObject() : NULL;
    for (const struct embedded_file *file = embedded_files; adopted && ok && file->path; file++)
        ok = !text_starts_with(file->path, "kernels/") || adopt(checkout, file->path, error);
    return ok;
}

cJSON *edits_of_checkout(const struct variant *variant)
{
    cJSON *edits = NULL;
    struct source_list list =
        adopted && adopted->child ? source_closure(variant->file) : (struct source_list){0};
    for (int i = 0; i < list.count; i++)
        if (json_member(adopted, list.files[i]->path)) {
            edits = edits ? edits : cJSON_CreateObject();
            cJSON_AddStringToObject(edits, list.files[i]->path, list.files[i]->text);
        }
    return edits;
}

bool edits_check(const struct variant *variant, struct error *error)
{
    char checkout[PATH_MAX];
    struct source_list list =
        adopted && checkout_find(checkout) ? source_closure(variant->file) : (struct source_list){0};
    for (int i = 0; i < list.count; i++) {
        const char *path = list.files[i]->path;
        char *text = read_if_edited(checkout, path);
        bool is_outdated = text && is_host_code(path, 0);
        free(text);
        if (is_outdated)
            return FAIL(error, ERROR_INPUT,
                        "%s was edited since the build, and %s has it compiled in; run `make`", path,
                        variant->name);
        if (json_member(adopted, path))
            fprintf(stderr, "%s uses %s as edited since the build\n", variant->name, path);
    }
    return true;
}

bool edits_check_logged(const struct variant *variant, const cJSON *files, struct error *error)
{
    const cJSON *file;
    cJSON_ArrayForEach (file, files)
        if (!text_equal(file->valuestring, embedded_text(file->string)) && is_host_code(file->string, 0))
            return FAIL(error, ERROR_INPUT,
                        "%s had another %s then, which is compiled in; only kernel files can be swapped, so "
                        "compare the logged times",
                        variant->name, file->string);
    return true;
}

bool edits_use(const cJSON *edits, struct error *error)
{
    const cJSON *file;
    cJSON_ArrayForEach (file, edits)
        if (!text_equal(file->valuestring, embedded_text(file->string)) &&
            !embedded_add(file->string, file->valuestring, error))
            return false;
    return true;
}
