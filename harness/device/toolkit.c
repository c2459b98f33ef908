#include "harness/device/toolkit.h"

#include <dlfcn.h>
#include <glob.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

static struct toolkit toolkit;
static bool is_chosen; /* by CUDA_HOME, which no other toolkit may stand in for */

/* The first match of a pattern under a directory. */
static bool find_under(const char *directory, const char *pattern, char path[PATH_MAX])
{
    char whole[2 * PATH_MAX] = "";
    for (const char *at = directory; *at; at++)
        text_append(whole, sizeof whole, "%s%c", strchr("\\*?[]{},", *at) ? "\\" : "", *at);
    text_append(whole, sizeof whole, "/%s", pattern);
    glob_t found = {0};
    bool ok = directory[0] && glob(whole, GLOB_BRACE, NULL, &found) == 0;
    text_copy(path, PATH_MAX, ok ? found.gl_pathv[0] : "");
    globfree(&found);
    return ok;
}

/* The layouts of NVIDIA's installers, its wheels, Debian and conda. */
static bool find_library(const char *home, const char *name, char path[PATH_MAX])
{
    char pattern[128];
    text_format(pattern, sizeof pattern, "{lib64,lib,lib/*-linux-gnu,targets/*/lib}/lib%s.so*", name);
    return find_under(home, pattern, path);
}

static void cut_last_name(char *path)
{
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = '\0';
}

/* A directory is a toolkit if it has NVRTC. */
static bool try_home(const char *home, const char *origin)
{
    char path[PATH_MAX];
    if (!home || !find_library(home, "nvrtc", path))
        return false;
    toolkit.origin = origin;
    text_copy(toolkit.home, PATH_MAX, home);
    return true;
}

/* Tries what lies two names above FILE, in each directory of a variable such as PATH that has that file. */
static bool try_each(const char *variable, const char *file, const char *origin)
{
    for (const char *rest = getenv(variable); rest && *rest;) {
        char directory[PATH_MAX], path[PATH_MAX], home[PATH_MAX];
        size_t length = strcspn(rest, ":");
        text_format(directory, PATH_MAX, "%.*s", (int)length, rest);
        rest += length + (rest[length] == ':');
        if (!find_under(directory, file, path) || !realpath(path, home))
            continue;
        cut_last_name(home);
        cut_last_name(home);
        if (try_home(home, origin))
            return true;
    }
    return false;
}

static void search(void)
{
    const char *chosen = getenv("CUDA_HOME"), *const usual[] = {"/usr/local/cuda", "/opt/cuda", "/usr"};
    is_chosen = chosen && chosen[0];
    toolkit.origin = is_chosen ? "CUDA_HOME" : "";
    text_copy(toolkit.home, PATH_MAX, is_chosen ? chosen : "");
    bool is_found = is_chosen || try_each("PATH", "nvcc", "the nvcc on PATH") ||
                    try_each("LD_LIBRARY_PATH", "libnvrtc.so*", "LD_LIBRARY_PATH") ||
                    try_home(getenv("CONDA_PREFIX"), "CONDA_PREFIX") || try_home(BUILD_TOOLKIT, "the build");
    for (size_t i = 0; !is_found && i < COUNT_OF(usual); i++)
        is_found = try_home(usual[i], "the usual places");
    find_under(toolkit.home, "{include,targets/*/include}/{cuda_runtime.h,nvrtc.h}", toolkit.headers);
    cut_last_name(toolkit.headers);
    find_under(toolkit.home, "bin/nvcc", toolkit.nvcc);
}

const struct toolkit *toolkit_find(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, search);
    return &toolkit;
}

/* Wheels give each library a directory, so one that the toolkit lacks is left to the system's loader. */
static bool ask_loader(const char *name, char path[PATH_MAX])
{
    static const char *const versions[] = {"", ".13", ".12", ".11.2", ".11", ".10"};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        text_format(path, PATH_MAX, "lib%s.so%s", name, versions[i]);
        if (library_locate(path, path))
            return true;
    }
    return false;
}

bool toolkit_locate(const char *name, char path[PATH_MAX], struct error *error)
{
    if (find_library(toolkit_find()->home, name, path))
        return true;
    if (is_chosen && !find_library(toolkit.home, "nvrtc", path))
        return FAIL(error, ERROR_SYSTEM, "CUDA_HOME is %s, which has no libnvrtc.so; correct it or unset it",
                    toolkit.home);
    return ask_loader(name, path) ||
           FAIL(error, ERROR_SYSTEM, "lib%s.so is not installed; set CUDA_HOME to a CUDA Toolkit that has it",
                name);
}

bool toolkit_load(const char *name, const struct library_symbol *symbols, size_t symbol_count,
                  struct error *error)
{
    char path[PATH_MAX];
    if (!toolkit_locate(name, path, error))
        return false;
    if (!dlopen(path, RTLD_NOW | RTLD_LOCAL))
        return FAIL(error, ERROR_SYSTEM, "%s; set CUDA_HOME to a whole CUDA Toolkit", dlerror());
    return library_load((const char *const[]){path, NULL}, symbols, symbol_count, error);
}
