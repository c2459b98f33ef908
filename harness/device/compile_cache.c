/* An entry is the code followed by its digest, so that damage is seen before a driver reads it. */
#include "harness/device/compile_cache.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/files.h"
#include "harness/base/text.h"

enum { ENTRY_LIMIT_BYTES = 256 << 20 };

static void absorb(struct digest *key, const char *text)
{
    struct digest both[] = {*key, digest_of(text, strlen(text))};
    *key = digest_of(both, sizeof both);
}

struct digest compile_cache_build_key(const struct device_info *info, const struct build *build)
{
    struct digest key = {{0}};
    absorb(&key, info->compiler);
    absorb(&key, info->flags);
    absorb(&key, build->source);
    if (build->options)
        absorb(&key, build->entry);
    for (const char *const *option = build->options; option && *option; option++)
        absorb(&key, *option);
    return key;
}

struct digest compile_cache_key(const struct device_info *info, const char *source)
{
    return compile_cache_build_key(info, &(struct build){.source = source});
}

static bool find_path(const struct digest *key, char path[PATH_MAX])
{
    if (!directory_of_user(path, "XDG_CACHE_HOME", ".cache"))
        return false;
    text_append(path, PATH_MAX, "/%s.cubin", key->text);
    return true;
}

char *compile_cache_load(const struct digest *key)
{
    char path[PATH_MAX];
    struct error ignored;
    size_t size_bytes;
    char *entry = find_path(key, path) ? file_read(path, ENTRY_LIMIT_BYTES, &size_bytes, &ignored) : NULL;
    if (entry && size_bytes > sizeof(struct digest)) {
        size_t code_bytes = size_bytes - sizeof(struct digest);
        if (text_equal(digest_of(entry, code_bytes).text, entry + code_bytes))
            return entry;
    }
    free(entry);
    return NULL;
}

void compile_cache_store(const struct digest *key, const char *code, size_t size_bytes)
{
    char path[PATH_MAX];
    struct error ignored;
    struct output output;
    if (!find_path(key, path) || !directory_make_for(path, &ignored) || !output_open(&output, path, &ignored))
        return;
    struct digest check = digest_of(code, size_bytes);
    fwrite(code, 1, size_bytes, output.file);
    fwrite(&check, sizeof check, 1, output.file);
    output_commit(&output, &ignored);
}
