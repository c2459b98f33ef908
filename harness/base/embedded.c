#include "harness/base/embedded.h"

#include <stdlib.h>
#include <string.h>

static struct added_file {
    struct embedded_file file;
    struct added_file *next;
    char strings[];
} * added_files;

bool embedded_add(const char *path, const char *text, struct error *error)
{
    size_t path_bytes = strlen(path) + 1, text_bytes = strlen(text) + 1;
    struct added_file *added = allocate(1, sizeof *added + path_bytes + text_bytes, error);
    if (!added)
        return false;
    added->file.path = memcpy(added->strings, path, path_bytes);
    added->file.text = memcpy(added->strings + path_bytes, text, text_bytes);
    added->next = added_files;
    added_files = added;
    return true;
}

const struct embedded_file *embedded_latest(void)
{
    return added_files ? &added_files->file : NULL;
}

void embedded_forget_since(const struct embedded_file *latest)
{
    while (added_files && &added_files->file != latest) {
        struct added_file *next = added_files->next;
        free(added_files);
        added_files = next;
    }
}

static bool has_path(const struct embedded_file *file, const char *path, size_t path_length)
{
    return strncmp(file->path, path, path_length) == 0 && file->path[path_length] == '\0';
}

const struct embedded_file *embedded_find(const char *path, size_t path_length)
{
    for (const struct added_file *added = added_files; added; added = added->next)
        if (has_path(&added->file, path, path_length))
            return &added->file;
    if (!memchr(path, '/', path_length)) /* a source hash asks about every quoted text */
        return NULL;
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if (has_path(file, path, path_length))
            return file;
    return NULL;
}

const char *embedded_text(const char *path)
{
    const struct embedded_file *file = embedded_find(path, strlen(path));
    return file ? file->text : NULL;
}
