#include "harness/device/nvcc.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/leftovers.h"
#include "harness/base/process.h"
#include "harness/base/text.h"
#include "harness/device/compile_cache.h"
#include "harness/device/toolkit.h"

enum { FILE_LIMIT_BYTES = 256 << 20 };

struct workspace {
    char directory[PATH_MAX], source[PATH_MAX], library[PATH_MAX];
};

bool nvcc_is_present(void)
{
    return toolkit_find()->nvcc[0];
}

static bool workspace_make(struct workspace *workspace, struct error *error)
{
    if (!leftover_make_folder(workspace->directory, error))
        return false;
    text_format(workspace->source, PATH_MAX, "%s/library.cu", workspace->directory);
    text_format(workspace->library, PATH_MAX, "%s/library.so", workspace->directory);
    return true;
}

static bool run_nvcc(const struct device_info *card, struct workspace *workspace, struct error *error)
{
    char *nvcc = (char *)toolkit_find()->nvcc, architecture[32];
    text_format(architecture, sizeof architecture, "-arch=sm_%d", card->cuda_arch);
    char *arguments[] = {nvcc,      architecture,       "-std=c++17",      "-O3", "-DNDEBUG",
                         "-shared", "-Xcompiler=-fPIC", workspace->source, "-o",  workspace->library,
                         NULL};
    int status;
    char *log = process_output(arguments, &status, error);
    bool ok = log && (status == 0 || FAIL(error, ERROR_SYSTEM, "nvcc failed: %s", log));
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

bool nvcc_load(const struct device_info *card, const char *source, struct library_symbol symbol,
               struct error *error)
{
    char cached[PATH_MAX];
    bool has_cache = directory_of_user(cached, "XDG_CACHE_HOME", ".cache");
    if (has_cache) {
        text_append(cached, sizeof cached, "/%s.so", compile_cache_key(card, source).text);
        if (load(cached, &symbol, error))
            return true;
    }
    struct workspace workspace;
    if (!workspace_make(&workspace, error))
        return false;
    /* Either place may be unwritable, or forbid running code. */
    bool ok = file_write(workspace.source, source, strlen(source), error) &&
              run_nvcc(card, &workspace, error) &&
              ((has_cache && keep(workspace.library, cached) && load(cached, &symbol, error)) ||
               load(workspace.library, &symbol, error));
    leftover_remove(workspace.directory);
    return ok;
}
