#include "harness/base/checkout.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/process.h"
#include "harness/base/text.h"

/* The program is at build/harness in a checkout, or one level deeper in a test build. */
bool checkout_find(char directory[PATH_MAX])
{
    if (!realpath("/proc/self/exe", directory))
        return false;
    for (int level = 0; level < 3 && strrchr(directory, '/'); level++) {
        *strrchr(directory, '/') = '\0';
        if (access(path_join(directory, "kernels/prelude.h").text, F_OK) == 0)
            return true;
    }
    return false;
}

/* What git printed after any warnings, or NULL if it failed. */
static char *ask_git(char *const *arguments)
{
    struct error ignored;
    int status = 0;
    char *answer = process_output(arguments, &status, &ignored);
    while (answer && text_starts_with(answer, "warning:") && strchr(answer, '\n'))
        memmove(answer, strchr(answer, '\n') + 1, strlen(strchr(answer, '\n')));
    if (status == 0)
        return answer;
    free(answer);
    return NULL;
}

static bool is_edited(char *top, const char *directory, const cJSON *files)
{
    enum { FIXED = 9, FILES_MAX = 256 };
    char *arguments[FIXED + FILES_MAX + 1] = {
        "git",         "-C",        top,    "--no-optional-locks", "--literal-pathspecs", "status",
        "--porcelain", "--ignored", "-uall"};
    int count = FIXED;
    for (const cJSON *file = files->child; file && count < FIXED + FILES_MAX; file = file->next) {
        char *path = realpath(path_join(directory, file->string).text, NULL);
        if (path && text_starts_with(path, path_join(top, "").text))
            arguments[count++] = path;
        else
            free(path);
    }
    char *changes = ask_git(arguments);
    bool has_changes = !changes || changes[0];
    free(changes);
    while (count > FIXED)
        free(arguments[--count]);
    return has_changes;
}

struct commit checkout_commit(const char *directory, const char *anchor, const cJSON *files)
{
    struct commit commit = {0};
    char path[PATH_MAX];
    if (!realpath(path_join(directory, anchor).text, path))
        return commit;
    char *answer =
        ask_git((char *[]){"git", "-C", dirname(path), "rev-parse", "--show-toplevel", "HEAD", NULL});
    char *rest = answer, *top = strsep(&rest, "\n"), *id = strsep(&rest, "\n");
    if (id) {
        text_copy(commit.id, sizeof commit.id, id);
        commit.is_dirty = is_edited(top, directory, files);
    }
    free(answer);
    return commit;
}
