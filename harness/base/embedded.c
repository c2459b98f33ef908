#include "harness/base/embedded.h"

#include <string.h>

const struct embedded_file *embedded_find(const char *path, size_t path_length)
{
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if (strncmp(file->path, path, path_length) == 0 && file->path[path_length] == '\0')
            return file;
    return NULL;
}

const char *embedded_text(const char *path)
{
    const struct embedded_file *file = embedded_find(path, strlen(path));
    return file ? file->text : NULL;
}
