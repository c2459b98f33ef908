#include "harness/recording/file_order.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "harness/base/text.h"

struct entry {
    const char *path;
    int place;
    struct description description;
};

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    const struct description *x = &a->description, *y = &b->description;
    return x->start.second != y->start.second       ? (x->start.second < y->start.second ? -1 : 1)
           : x->start.fraction != y->start.fraction ? (x->start.fraction < y->start.fraction ? -1 : 1)
           : x->counter != y->counter               ? (x->counter < y->counter ? -1 : 1)
                                                    : a->place - b->place;
}

/* A file with no samples stays behind the one before it. */
static bool probe(struct entry *entry, const struct entry *previous, const struct read_options *options,
                  struct error *error)
{
    struct reader reader;
    bool is_open = reader_open(&reader, &entry->path, 1, options, error);
    reader_close(&reader);
    entry->description = is_open ? reader.description : previous->description;
    if (!is_open)
        return reader.is_empty;
    if (!previous->description.format ||
        description_agrees(&entry->description, &previous->description, previous->path, error))
        return true;
    error_prefix(error, "%s", entry->path);
    return false;
}

bool file_order_can_reread(const char *path)
{
    struct stat status;
    return !text_equal(path, "-") &&
           (stat(path, &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

bool file_order_sort(const char **paths, int path_count, const struct read_options *options,
                     struct error *error)
{
    for (int i = 0; i < path_count; i++)
        if (!file_order_can_reread(paths[i]))
            return true;
    struct entry *entries = allocate((size_t)path_count, sizeof *entries, error), none = {0};
    bool ok = entries != NULL;
    for (int i = 0; ok && i < path_count; i++) {
        entries[i] = (struct entry){.path = paths[i], .place = i};
        ok = probe(&entries[i], i ? &entries[i - 1] : &none, options, error);
    }
    if (ok)
        qsort(entries, (size_t)path_count, sizeof *entries, compare_entries);
    for (int i = 0; ok && i < path_count; i++)
        paths[i] = entries[i].path;
    free(entries);
    return ok;
}
