#include "harness/device/built_library.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/files.h"
#include "harness/base/leftovers.h"
#include "harness/base/process.h"
#include "harness/base/text.h"

enum { FILE_LIMIT_BYTES = 256 << 20 };

static bool compile(const struct library_recipe *recipe, const char *source, const char *library,
                    struct error *error)
{
    const char *const *parts[] = {recipe->compiler, (const char *[]){source, "-o", library, NULL},
                                  recipe->options};
    char *arguments[COMMAND_WORDS_MAX + 1] = {0};
    int count = 0, status;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (const char *const *word = parts[i]; *word; word++) {
            assert(count < COMMAND_WORDS_MAX);
            arguments[count++] = (char *)*word;
        }
    char *log = process_output(arguments, &status, error);
    bool ok = log && (status == 0 || FAIL(error, ERROR_SYSTEM, "%s failed: %s", arguments[0], log));
    free(log);
    return ok;
}

static bool load(const char *path, const struct library_symbol *symbol, struct error *error)
{
    return library_load((const char *const[]){path, NULL}, symbol, 1, error);
}

static bool keep(const char *library, const char *cached)
{
    struct error ignored;
    size_t size_bytes;
    char *code = file_read(library, FILE_LIMIT_BYTES, &size_bytes, &ignored);
    bool ok = code && directory_make_for(cached, &ignored) && file_write(cached, code, size_bytes, &ignored);
    free(code);
    return ok;
}

bool built_library_load(const struct library_recipe *recipe, struct library_symbol symbol,
                        struct error *error)
{
    char cached[PATH_MAX], folder[PATH_MAX], source[PATH_MAX], library[PATH_MAX];
    bool has_cache = directory_of_user(cached, "XDG_CACHE_HOME", ".cache");
    if (has_cache) {
        text_append(cached, sizeof cached, "/%s.so", recipe->key.text);
        if (load(cached, &symbol, error))
            return true;
    }
    if (!leftover_make_folder(folder, error))
        return false;
    text_format(source, sizeof source, "%s/%s", folder, recipe->file_name);
    text_format(library, sizeof library, "%s/library.so", folder);
    /* Either place may be unwritable, or forbid running code. */
    bool ok = file_write(source, recipe->source, strlen(recipe->source), error) &&
              compile(recipe, source, library, error) &&
              ((has_cache && keep(library, cached) && load(cached, &symbol, error)) ||
               load(library, &symbol, error));
    leftover_remove(folder);
    return ok;
}
