#include "harness/base/library.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "harness/base/text.h"

bool library_load(const char *const *file_names, const struct library_symbol *symbols, size_t symbol_count,
                  struct error *error)
{
    void *library = NULL;
    for (const char *const *name = file_names; *name && !library; name++)
        library = dlopen(*name, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return FAIL(error, ERROR_SYSTEM, "%s is not installed", file_names[0]);
    for (size_t i = 0; i < symbol_count; i++) {
        void *function = dlsym(library, symbols[i].name);
        if (!function)
            return FAIL(error, ERROR_SYSTEM, "%s is too old: it lacks %s", file_names[0], symbols[i].name);
        memcpy(symbols[i].function_pointer_address, &function, sizeof function);
    }
    return true;
}

bool library_locate(const char *file_name, char path[PATH_MAX])
{
    void *library = dlopen(file_name, RTLD_NOW | RTLD_LOCAL);
    struct link_map *map;
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, &map) != 0)
        return false;
    text_copy(path, PATH_MAX, map->l_name);
    return true;
}
