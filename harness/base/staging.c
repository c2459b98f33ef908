#include "harness/base/staging.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/text.h"

bool staging_open(struct staging *staging, const char *directory, struct error *error)
{
    *staging = (struct staging){.directory = directory};
    if (!directory_make(directory, error))
        return false;
    text_format(staging->path, sizeof staging->path, "%s/.part-XXXXXX", directory);
    if (mkdtemp(staging->path))
        return true;
    staging->path[0] = '\0';
    return FAIL(error, errno == ENOSPC ? ERROR_SYSTEM : ERROR_INPUT,
                "cannot write in %s: %s; give another --output", directory, strerror(errno));
}

enum action { CHECK, MOVE, REMOVE };

static bool act(const struct staging *staging, const char *name, enum action action, struct error *error)
{
    char from[PATH_MAX], to[PATH_MAX];
    struct stat status;
    text_format(from, sizeof from, "%s/%s", staging->path, name);
    text_format(to, sizeof to, "%s/%s", staging->directory, name);
    if (action == CHECK)
        return lstat(to, &status) != 0 || !S_ISDIR(status.st_mode) ||
               FAIL(error, ERROR_INPUT, "cannot write %s: it is a directory; remove it", to);
    return (action == MOVE ? rename(from, to) : unlink(from)) == 0 ||
           FAIL(error, ERROR_SYSTEM, "cannot write %s: %s", to, strerror(errno));
}

static bool act_on_each(const struct staging *staging, enum action action, struct error *error)
{
    DIR *listing = opendir(staging->path);
    if (!listing)
        return FAIL(error, ERROR_SYSTEM, "cannot read %s: %s", staging->path, strerror(errno));
    bool ok = true;
    for (struct dirent *entry = readdir(listing); ok && entry; entry = readdir(listing))
        ok = entry->d_name[0] == '.' || act(staging, entry->d_name, action, error);
    closedir(listing);
    return ok;
}

bool staging_commit(struct staging *staging, struct error *error)
{
    return act_on_each(staging, CHECK, error) && act_on_each(staging, MOVE, error);
}

void staging_discard(struct staging *staging)
{
    struct error ignored;
    if (staging->path[0] && act_on_each(staging, REMOVE, &ignored))
        rmdir(staging->path);
    staging->path[0] = '\0';
}
