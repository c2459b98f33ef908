/* An entry is the data followed by its digest, so that damage is seen before anything reads it. */
#include "harness/base/cache.h"

#include <stdlib.h>

#include "harness/base/files.h"
#include "harness/base/output.h"
#include "harness/base/text.h"

enum { ENTRY_LIMIT_BYTES = 256 << 20 };

static bool find_path(const struct digest *key, const char *kind, char path[PATH_MAX])
{
    if (!directory_of_user(path, "XDG_CACHE_HOME", ".cache"))
        return false;
    text_append(path, PATH_MAX, "/%s.%s", key->text, kind);
    return true;
}

void *cache_load(const struct digest *key, const char *kind)
{
    char path[PATH_MAX];
    struct error ignored;
    size_t size_bytes;
    FILE *file = find_path(key, kind, path) ? fopen(path, "rbe") : NULL; /* unprotected: it may be replaced */
    char *entry = file ? file_read_rest(file, path, ENTRY_LIMIT_BYTES, &size_bytes, &ignored) : NULL;
    file_close(file);
    if (entry && size_bytes > sizeof(struct digest)) {
        size_t data_bytes = size_bytes - sizeof(struct digest);
        if (text_equal(digest_of(entry, data_bytes).text, entry + data_bytes))
            return entry;
    }
    free(entry);
    return NULL;
}

void cache_store(const struct digest *key, const char *kind, const void *data, size_t size_bytes)
{
    char path[PATH_MAX];
    struct error ignored;
    struct output output;
    if (!find_path(key, kind, path) || !directory_make_for(path, &ignored) ||
        !output_open(&output, path, &ignored))
        return;
    struct digest check = digest_of(data, size_bytes);
    fwrite(data, 1, size_bytes, output.file);
    fwrite(&check, sizeof check, 1, output.file);
    output_commit(&output, &ignored);
}
