#include "harness/run/origin.h"

#include <stdlib.h>
#include <unistd.h>

#include "harness/base/embedded.h"
#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/plan/edits.h"
#include "harness/spec/spec.h"
#include "harness/store/sources.h"

bool origin_check(const struct variant_list *variants, struct error *error)
{
    for (int v = 0; v < variants->count; v++)
        if (!spec_of(variants->items[v]) && !edits_check(variants->items[v], error))
            return false;
    return true;
}

struct commit origin_commit(const struct variant *variant)
{
    const struct spec *spec = spec_of(variant);
    cJSON *files = spec ? sources_of_variant(variant) : edits_of_checkout(variant);
    struct commit commit = {.is_dirty = build_git_dirty};
    struct path folder = path_folder(spec ? spec->path : "");
    text_copy(commit.id, sizeof commit.id, build_git_commit);
    if (files && (spec || checkout_find(folder.text))) {
        const cJSON *kernel = files->child->next ? files->child->next : files->child;
        commit = checkout_commit(folder.text, kernel->string, files);
        commit.is_dirty |= !spec && build_git_dirty;
    }
    cJSON_Delete(files);
    return commit;
}

void commit_to_json(const struct commit *commit, cJSON *record)
{
    json_set(record, "git_commit", cJSON_CreateString(commit->id));
    json_set(record, "git_dirty", cJSON_CreateBool(commit->is_dirty));
}

/* A file too large to read at each start goes by its size and date. */
static cJSON *describe_data(const struct spec *spec)
{
    enum { HASHED_BYTES_MAX = 64 << 20 };
    cJSON *data = cJSON_CreateObject();
    const cJSON *file;
    cJSON_ArrayForEach (file, spec->data_files) {
        size_t size_bytes;
        struct error too_large;
        char *bytes = file_read(path_join(path_folder(spec->path).text, file->string).text, HASHED_BYTES_MAX,
                                &size_bytes, &too_large);
        cJSON_AddStringToObject(data, file->string,
                                bytes ? digest_of(bytes, size_bytes).text : file->valuestring);
        free(bytes);
    }
    return data;
}

void origin_describe(const struct variant *variant, cJSON *run)
{
    const struct spec *spec = spec_of(variant);
    char directory[PATH_MAX];
    if (!spec)
        return;
    if (!json_member(run, "specs")) {
        cJSON_AddStringToObject(run, "directory", getcwd(directory, sizeof directory) ? directory : "");
        cJSON_AddStringToObject(run, "harness_commit", build_git_commit);
        cJSON_AddArrayToObject(run, "specs");
    }
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "variant", variant->name);
    cJSON_AddStringToObject(entry, "path", spec->path);
    json_set(entry, "data", describe_data(spec));
    cJSON_AddItemToArray(json_member(run, "specs"), entry);
}
