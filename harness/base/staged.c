#include "harness/base/staged.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/text.h"

static const char *_Atomic named_paths[4];

static void replace_path(const char *old, const char *new)
{
    for (size_t i = 0; i < COUNT_OF(named_paths); i++)
        if (named_paths[i] == old) {
            named_paths[i] = new;
            return;
        }
}

static void on_signal(int number)
{
    static const char text[] = "harness: a recording shrank or could not be read; check it and try again\n";
    for (size_t i = 0; i < COUNT_OF(named_paths); i++) {
        const char *path = named_paths[i];
        if (path)
            unlink(path);
    }
    if (number == SIGBUS) {
        ssize_t ignored = write(STDERR_FILENO, text, sizeof text - 1);
        (void)ignored;
        _exit(ERROR_SYSTEM);
    }
    signal(number, SIG_DFL);
    raise(number);
}

void staged_watch_signals(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM, SIGBUS};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    }
}

static void drop_name(struct staged *staged)
{
    char directory[PATH_MAX], handle_path[64];
    text_copy(directory, sizeof directory, staged->output.temporary_path);
    int descriptor = open(dirname(directory), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return;
    text_format(handle_path, sizeof handle_path, "/proc/self/fd/%d", descriptor);
    FILE *file = access(handle_path, F_OK) == 0 ? fdopen(descriptor, "w+b") : NULL;
    if (!file) {
        close(descriptor);
        return;
    }
    fclose(staged->output.file);
    unlink(staged->output.temporary_path);
    staged->output.file = file;
    staged->is_nameless = true;
    text_copy(staged->handle_path, sizeof staged->handle_path, handle_path);
}

bool staged_open(struct staged *staged, const char *path, struct error *error)
{
    struct output *output = &staged->output;
    staged->is_nameless = false;
    if (!output_open(output, path, error))
        return false;
    text_copy(staged->handle_path, sizeof staged->handle_path,
              output->temporary_path[0] ? output->temporary_path : output->path);
    if (output->temporary_path[0]) {
        staged_watch_signals();
        replace_path(NULL, output->temporary_path);
        drop_name(staged);
    }
    return true;
}

bool staged_blame(const struct staged *staged, struct error *error)
{
    return FAIL(error, ERROR_SYSTEM, "cannot write %s: %s; free some space or choose another path",
                staged->output.path, strerror(errno ? errno : EIO));
}

bool staged_sync(struct staged *staged, struct error *error)
{
    FILE *file = staged->output.file;
    return (fflush(file) == 0 && !ferror(file) &&
            (!staged->output.temporary_path[0] || fsync(fileno(file)) == 0)) ||
           staged_blame(staged, error);
}

bool staged_commit(struct staged *staged, struct error *error)
{
    bool ok = staged_sync(staged, error) &&
              (!staged->is_nameless ||
               linkat(AT_FDCWD, staged->handle_path, AT_FDCWD, staged->output.temporary_path,
                      AT_SYMLINK_FOLLOW) == 0 ||
               staged_blame(staged, error)) &&
              output_commit(&staged->output, error);
    staged_discard(staged);
    return ok;
}

void staged_discard(struct staged *staged)
{
    output_discard(&staged->output);
    replace_path(staged->output.temporary_path, NULL);
}
