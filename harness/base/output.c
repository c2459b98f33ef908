#include "harness/base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "harness/base/declared.h"
#include "harness/base/digest.h"
#include "harness/base/files.h"
#include "harness/base/leftovers.h"
#include "harness/base/text.h"

static bool is_standard_open;

static bool fail_opening(const char *path, struct error *error)
{
    return FAIL(error, errno == ENOSPC ? ERROR_SYSTEM : ERROR_INPUT,
                "cannot write %s: %s; choose another path", path, strerror(errno));
}

static bool fail_writing(const char *path, struct error *error)
{
    return FAIL(error, ERROR_SYSTEM, "cannot write %s: %s; free some space or choose another path", path,
                strerror(errno ? errno : EIO));
}

static bool fail_twice(const char *path, struct error *error)
{
    return FAIL(error, ERROR_INPUT, "two outputs go to %s; give each its own file", path);
}

/* Follows links, also to a file that is not there yet. It stops at a descriptor of ours, such as /dev/stdout.
 */
static bool find_target(const char *path, char target[PATH_MAX], int64_t *descriptor)
{
    enum { LINKS_MAX = 40 };
    char next[PATH_MAX], folder[PATH_MAX], link[PATH_MAX];
    text_copy(next, sizeof next, path);
    errno = ENAMETOOLONG;
    for (int links = 0; strlen(next) < PATH_MAX - 1 && links < LINKS_MAX; links++) {
        const char *name = basename(next);
        text_format(link, sizeof link, "%.*s.", (int)(name - next), next);
        if (!realpath(link, folder))
            return false;
        text_format(target, PATH_MAX, "%s/%s", folder, name);
        if (file_is_same(folder, "/proc/self/fd") && text_to_integer(name, descriptor))
            return true;
        *descriptor = -1;
        ssize_t length = readlink(target, link, sizeof link);
        if (length <= 0)
            return errno != ENAMETOOLONG;
        text_format(next, sizeof next, "%s/%.*s", link[0] == '/' ? "" : folder, (int)length, link);
        errno = ELOOP;
    }
    return false;
}

/* The files that SQLite and a run keep beside a log count as part of it. */
static bool is_database(const char *path)
{
    char main_path[PATH_MAX];
    const char *dash = strrchr(path, '-');
    text_copy(main_path,
              dash && text_is_among(dash + 1, "wal shm journal runs") ? (size_t)(dash - path) + 1 : PATH_MAX,
              path);
    return declared_by_file(main_path).kind == DECLARED_DATABASE ||
           declared_by_file(path).kind == DECLARED_DATABASE;
}

static bool check_harmless(const struct output *output, struct error *error)
{
    const char *target = output->target_path;
    struct stat status;
    bool is_there = stat(target, &status) == 0;
    if (is_there && !S_ISREG(status.st_mode))
        return !S_ISDIR(status.st_mode) ||
               FAIL(error, ERROR_INPUT, "cannot write %s: it is a directory; name a file", output->path);
    if (is_there && file_is_protected(target))
        return FAIL(error, ERROR_INPUT, "%s is the input itself; name another output", output->path);
    if (is_database(target))
        return FAIL(error, ERROR_INPUT, "%s is a database, or part of one; name another output",
                    output->path);
    return !is_there || !output->temporary_path[0] || (access(target, W_OK) == 0 && status.st_mode & 0222) ||
           FAIL(error, ERROR_INPUT, "cannot write %s: it is read-only; remove it, or name another output",
                output->path);
}

static struct digest process_key;

static void make_process_key(void)
{
    process_key = digest_unique();
}

/* Within a process a target always has the same temporary name, so a second output to it is seen. */
static void name_temporary(struct output *output)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_process_key);
    const char *target = output->target_path;
    text_format(output->temporary_path, PATH_MAX, "%.*s.part-%.8s%.16s.%.8s",
                (int)(basename(target) - target), target, process_key.text,
                digest_of(target, strlen(target)).text, file_ending(target));
}

/* Finds where the output goes, and whether it may. *descriptor is -1 unless it goes to one of ours. */
static bool plan_output(struct output *output, const char *path, int64_t *descriptor, struct error *error)
{
    struct stat status;
    *output = (struct output){0};
    text_copy(output->path, PATH_MAX, path);
    if (!path[0])
        return FAIL(error, ERROR_INPUT, "the output's name is empty; name a file");
    *descriptor = STDOUT_FILENO;
    if (text_equal(path, "-"))
        text_copy(output->target_path, PATH_MAX, "/dev/stdout");
    else if (!find_target(path, output->target_path, descriptor))
        return fail_opening(path, error);
    if (*descriptor < 0 && file_is_same(path, "/dev/stdout") && !file_is_same(path, "/dev/null"))
        *descriptor = STDOUT_FILENO;
    if (*descriptor < 0 && (stat(path, &status) != 0 || S_ISREG(status.st_mode)))
        name_temporary(output);
    bool is_taken =
        *descriptor == STDOUT_FILENO ? is_standard_open : leftover_is_added(output->temporary_path);
    bool ok = (!is_taken || fail_twice(path, error)) && check_harmless(output, error) &&
              (!output->temporary_path[0] || leftover_add(output->temporary_path, error));
    if (!ok)
        output->temporary_path[0] = '\0';
    return ok;
}

/* What the system does not allow, such as giving a file away, is left undone. */
static void keep_permissions(const char *path, int descriptor)
{
    static const char acl_name[] = "system.posix_acl_access";
    char acl[4096];
    struct stat status;
    if (stat(path, &status) != 0)
        return;
    if (fchown(descriptor, status.st_uid, status.st_gid) != 0 &&
        fchown(descriptor, (uid_t)-1, status.st_gid) != 0)
        status.st_mode &= ~(mode_t)S_IRWXG | status.st_mode
                                                 << 3; /* another group gets no more than others had */
    fchmod(descriptor, status.st_mode & ACCESSPERMS);
    ssize_t acl_bytes = getxattr(path, acl_name, acl, sizeof acl);
    if (acl_bytes > 0)
        fsetxattr(descriptor, acl_name, acl, (size_t)acl_bytes, 0);
}

/* A descriptor, or -1. The file has a name only if it must. */
static int open_temporary(struct output *output, bool needs_name)
{
    const char *target = output->target_path;
    char folder[PATH_MAX];
    text_copy(folder, (size_t)(basename(target) - target) + 1, target);
    int descriptor = needs_name ? -1 : open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    text_format(output->handle_path, PATH_MAX, "/proc/self/fd/%d", descriptor);
    if (access(output->handle_path, F_OK) != 0) {
        if (descriptor >= 0)
            close(descriptor);
        text_copy(output->handle_path, PATH_MAX, output->temporary_path);
        descriptor = open(output->temporary_path, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
    }
    if (descriptor >= 0)
        keep_permissions(target, descriptor);
    return descriptor;
}

bool output_open(struct output *output, const char *path, struct error *error)
{
    int64_t ours;
    if (!plan_output(output, path, &ours, error))
        return false;
    text_copy(output->handle_path, PATH_MAX, path);
    int descriptor = output->temporary_path[0] ? open_temporary(output, false)
                     : ours >= 0               ? fcntl((int)ours, F_DUPFD_CLOEXEC, 0)
                                               : open(path, O_WRONLY | O_CLOEXEC);
    output->file = descriptor < 0 ? NULL : fdopen(descriptor, output->temporary_path[0] ? "w+b" : "wb");
    if (!output->file) {
        errno = ours >= 0 ? EBADF : errno;
        fail_opening(path, error);
        if (descriptor >= 0)
            close(descriptor);
        output_discard(output);
        return false;
    }
    if (ours == STDOUT_FILENO) {
        output->is_standard = is_standard_open = true;
        fflush(stdout);
        stdout = stderr;
    }
    return true;
}

/* Reserves the temporary name with an empty file. What is written directly is not opened: a pipe would end.
 */
static bool reserve(struct output *output, const char *path, struct error *error)
{
    int64_t ours;
    if (!plan_output(output, path, &ours, error))
        return false;
    if (!output->temporary_path[0])
        return true;
    int descriptor = open_temporary(output, true);
    return descriptor >= 0 ? close(descriptor) == 0 || fail_writing(path, error) : fail_opening(path, error);
}

bool output_check(const char *path, struct error *error)
{
    struct output output;
    bool ok = reserve(&output, path, error);
    output_discard(&output);
    return ok;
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

/* An input may have been opened since the output was, so it is checked again. */
bool output_publish(struct output *output, struct error *error)
{
    char *temporary = output->temporary_path;
    if (!output_sync(output, error))
        return false;
    if (!temporary[0])
        return true;
    if (!check_harmless(output, error))
        return false;
    bool has_name = text_equal(output->handle_path, temporary);
    if ((!has_name && linkat(AT_FDCWD, output->handle_path, AT_FDCWD, temporary, AT_SYMLINK_FOLLOW) != 0) ||
        rename(temporary, output->target_path) != 0)
        return output_blame(output, error);
    leftover_remove(temporary);
    temporary[0] = '\0';
    text_copy(output->handle_path, PATH_MAX, output->target_path);
    return true;
}

bool output_commit(struct output *output, struct error *error)
{
    bool ok = output_publish(output, error);
    ok = (fclose(output->file) == 0 || !ok || output_blame(output, error)) && ok;
    output->file = NULL;
    output_discard(output);
    return ok;
}

void output_discard(struct output *output)
{
    if (output->file)
        fclose(output->file);
    if (output->temporary_path[0])
        leftover_remove(output->temporary_path);
    if (output->is_standard)
        is_standard_open = false;
    output->file = NULL;
    output->temporary_path[0] = '\0';
}

bool output_set_add(struct output_set *set, char path[PATH_MAX], struct error *error)
{
    struct output output = {0};
    if (!grow(&set->members, set->count, sizeof *set->members, error) || !reserve(&output, path, error)) {
        output_discard(&output);
        return false;
    }
    if (!output.temporary_path[0])
        return true;
    struct output_member *member = &set->members[set->count++];
    *member = (struct output_member){strdup(output.target_path), strdup(output.temporary_path)};
    text_copy(path, PATH_MAX, output.temporary_path);
    return (member->target_path && member->temporary_path) || FAIL_MEMORY(error);
}

bool output_set_commit(struct output_set *set, struct error *error)
{
    for (size_t i = 0; i < set->count; i++)
        if (rename(set->members[i].temporary_path, set->members[i].target_path) != 0)
            return fail_writing(set->members[i].target_path, error);
    return true;
}

void output_set_discard(struct output_set *set)
{
    while (set->count > 0) {
        struct output_member *member = &set->members[--set->count];
        if (member->temporary_path)
            leftover_remove(member->temporary_path);
        free(member->target_path);
        free(member->temporary_path);
    }
    free(set->members);
    set->members = NULL;
}
