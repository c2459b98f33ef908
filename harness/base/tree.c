#include "harness/base/tree.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/text.h"

struct path tree_key(const char *directory, const char *name)
{
    struct path whole = path_join(directory, name), key = {""};
    for (char *rest = whole.text, *part; (part = strsep(&rest, "/")) != NULL;)
        if (text_equal(part, "..") && key.text[0])
            *strrchr(key.text, '/') = '\0';
        else if (part[0] && !text_equal(part, ".") && !text_equal(part, ".."))
            text_append(key.text, sizeof key.text, "/%s", part);
    return key;
}

bool tree_add(cJSON *tree, const char *key, const char *text, struct error *error)
{
    struct stat status;
    const cJSON *known = json_member(tree, key);
    if (!text && (known || stat(key, &status) != 0 || !S_ISREG(status.st_mode)))
        return true;
    if (!key[0] || (known && known->valuestring && !text_equal(known->valuestring, text)))
        return FAIL(error, ERROR_INPUT, "there is no single text for the file \"%s\"", basename(key));
    json_set(tree, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
    return true;
}

struct path tree_place(const cJSON *tree, const char *folder, const char *key)
{
    size_t length = strlen(path_folder(key).text);
    const cJSON *file;
    cJSON_ArrayForEach (file, tree)
        while (length > 1 && (key[length - 1] != '/' || strncmp(file->string, key, length) != 0))
            length--;
    return path_join(folder, key + length);
}

static bool is_there(const cJSON *file, const char *path)
{
    struct error unreadable;
    char *text =
        file->valuestring ? file_read(path, strlen(file->valuestring), &(size_t){0}, &unreadable) : NULL;
    bool is_same = file->valuestring ? text_equal(text, file->valuestring) : file_is_same(path, file->string);
    free(text);
    return is_same;
}

static bool write_one(const cJSON *file, const char *path, struct error *error)
{
    if (!directory_make_for(path, error))
        return false;
    if (file->valuestring)
        return file_write(path, file->valuestring, strlen(file->valuestring), error);
    return symlink(file->string, path) == 0 ||
           FAIL(error, ERROR_SYSTEM, "cannot link %s: %s", path, strerror(errno));
}

bool tree_write(const cJSON *tree, const char *folder, FILE *listing, struct error *error)
{
    if (!folder[0])
        return FAIL(error, ERROR_INPUT, "the folder's name is empty; give one");
    for (int is_writing = 0; is_writing < 2; is_writing++)
        for (const cJSON *file = tree->child; file; file = file->next) {
            struct path path = tree_place(tree, folder, file->string);
            struct stat status;
            bool exists = lstat(path.text, &status) == 0;
            if (exists && !is_there(file, path.text))
                return FAIL(error, ERROR_INPUT, "%s is there already, and differs; name another folder",
                            path.text);
            if (is_writing && !exists && !write_one(file, path.text, error))
                return false;
            text_flatten(path.text);
            if (is_writing && listing)
                fprintf(listing, "%s\n", path.text);
        }
    return true;
}
