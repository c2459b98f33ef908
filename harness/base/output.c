#include "harness/base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/digest.h"
#include "harness/base/leftovers.h"
#include "harness/base/text.h"

static bool fail_writing(const char *path, struct error *error)
{
    return FAIL(error, ERROR_SYSTEM, "cannot write %s: %s; free some space or choose another path", path,
                strerror(errno ? errno : EIO));
}

/* False where the file system, or a missing /proc, does not allow it. */
static bool open_nameless(struct output *output, int directory_length)
{
    char directory[PATH_MAX];
    text_format(directory, sizeof directory, "%.*s.", directory_length, output->path);
    int descriptor = open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    text_format(output->handle_path, PATH_MAX, "/proc/self/fd/%d", descriptor);
    output->file = access(output->handle_path, F_OK) == 0 ? fdopen(descriptor, "w+b") : NULL;
    if (!output->file && descriptor >= 0)
        close(descriptor);
    return output->file != NULL;
}

bool output_open(struct output *output, const char *path, struct error *error)
{
    struct stat status;
    *output = (struct output){0};
    bool is_direct = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    if (is_direct || !realpath(path, output->path)) /* write through a symbolic link, not over it */
        text_copy(output->path, PATH_MAX, path);
    if (!is_direct) {
        const char *name = basename(output->path), *ending = strrchr(name, '.');
        int directory_length = (int)(name - output->path);
        text_format(output->temporary_path, PATH_MAX, "%.*s.part-%.8s%.8s", directory_length, output->path,
                    digest_unique().text, ending ? ending : "");
        if (!leftover_add(output->temporary_path, error))
            return false;
        if (open_nameless(output, directory_length))
            return true;
    }
    text_copy(output->handle_path, PATH_MAX, is_direct ? path : output->temporary_path);
    output->file = fopen(output->handle_path, is_direct ? "wbe" : "w+bxe");
    if (output->file)
        return true;
    FAIL(error, errno == ENOSPC ? ERROR_SYSTEM : ERROR_INPUT, "cannot write %s: %s; choose another path",
         path, strerror(errno));
    output_discard(output);
    return false;
}

bool output_blame(const struct output *output, struct error *error)
{
    return fail_writing(output->path, error);
}

bool output_sync(struct output *output, struct error *error)
{
    return (fflush(output->file) == 0 && !ferror(output->file) &&
            (!output->temporary_path[0] || fsync(fileno(output->file)) == 0)) ||
           output_blame(output, error);
}

bool output_commit(struct output *output, struct error *error)
{
    const char *temporary = output->temporary_path;
    bool ok = output_sync(output, error) &&
              (!temporary[0] ||
               ((text_equal(output->handle_path, temporary) ||
                 linkat(AT_FDCWD, output->handle_path, AT_FDCWD, temporary, AT_SYMLINK_FOLLOW) == 0) &&
                rename(temporary, output->path) == 0) ||
               output_blame(output, error));
    output_discard(output);
    return ok;
}

void output_discard(struct output *output)
{
    if (output->file)
        fclose(output->file);
    if (output->temporary_path[0])
        leftover_remove(output->temporary_path);
    output->file = NULL;
    output->temporary_path[0] = '\0';
}

bool output_set_add(struct output_set *set, char path[PATH_MAX], struct error *error)
{
    struct output output;
    if (!grow(&set->members, set->count, sizeof *set->members, error) || !output_open(&output, path, error))
        return false;
    fclose(output.file);
    if (!output.temporary_path[0])
        return true;
    struct output_member *member = &set->members[set->count++];
    *member = (struct output_member){strdup(output.path), strdup(output.temporary_path)};
    text_copy(path, PATH_MAX, output.temporary_path);
    return (member->path && member->temporary_path) || FAIL_MEMORY(error);
}

bool output_set_commit(struct output_set *set, struct error *error)
{
    for (size_t i = 0; i < set->count; i++)
        if (rename(set->members[i].temporary_path, set->members[i].path) != 0)
            return fail_writing(set->members[i].path, error);
    return true;
}

void output_set_discard(struct output_set *set)
{
    while (set->count > 0) {
        struct output_member *member = &set->members[--set->count];
        if (member->temporary_path)
            leftover_remove(member->temporary_path);
        free(member->path);
        free(member->temporary_path);
    }
    free(set->members);
    set->members = NULL;
}
