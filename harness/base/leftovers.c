#include "harness/base/leftovers.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/text.h"

static void *paths; /* a tree of search.h */
static atomic_flag is_locked = ATOMIC_FLAG_INIT;

/* The holder takes no signals, so a handler only ever waits for another thread. */
static sigset_t lock(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    while (atomic_flag_test_and_set(&is_locked))
        continue;
    return before;
}

static void unlock(sigset_t before)
{
    atomic_flag_clear(&is_locked);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* It makes only system calls, as a signal handler must. */
static void remove_tree(int parent, const char *name)
{
    int folder =
        unlinkat(parent, name, 0) == 0 ? -1 : openat(parent, name, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        return;
    _Alignas(struct dirent64) char entries[2 * sizeof(struct dirent64)];
    for (ssize_t size_bytes; (size_bytes = getdents64(folder, entries, sizeof entries)) > 0;)
        for (ssize_t at = 0; at < size_bytes;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
                remove_tree(folder, entry->d_name);
            at += entry->d_reclen;
        }
    close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

static void remove_node(const void *node, VISIT visit, int depth)
{
    (void)depth;
    if (visit == postorder || visit == leaf)
        remove_tree(AT_FDCWD, *(char *const *)node);
}

static void on_signal(int number)
{
    static const char text[] = "harness: an input shrank or could not be read; check it and try again\n";
    sigset_t before = lock();
    twalk(paths, remove_node);
    if (number == SIGBUS) {
        ssize_t ignored = write(STDERR_FILENO, text, sizeof text - 1);
        (void)ignored;
        _exit(ERROR_SYSTEM);
    }
    signal(number, SIG_DFL);
    raise(number);
    unlock(before);
}

static void watch(int number)
{
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
        sigaction(number, &(struct sigaction){.sa_handler = on_signal}, NULL);
}

void leftovers_watch_signals(void)
{
    static const int numbers[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                  SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        watch(numbers[i]);
}

void leftovers_watch_mapped_inputs(void)
{
    watch(SIGBUS);
}

bool leftover_add(const char *path, struct error *error)
{
    char *copy = strdup(path);
    sigset_t before = lock();
    char **node = copy ? tsearch(copy, &paths, text_compare) : NULL;
    bool is_kept = node && *node == copy;
    unlock(before);
    if (!is_kept)
        free(copy);
    return node || FAIL_MEMORY(error);
}

bool leftover_is_added(const char *path)
{
    sigset_t before = lock();
    bool is_added = tfind(path, &paths, text_compare) != NULL;
    unlock(before);
    return is_added;
}

void leftover_remove(const char *path)
{
    remove_tree(AT_FDCWD, path);
    sigset_t before = lock();
    char **node = tfind(path, &paths, text_compare), *copy = node ? *node : NULL;
    tdelete(path, &paths, text_compare);
    unlock(before);
    free(copy);
}

bool leftover_make_folder(char path[PATH_MAX], struct error *error)
{
    const char *parent = getenv("TMPDIR");
    text_format(path, PATH_MAX, "%s/harness-XXXXXX", parent && *parent ? parent : "/tmp");
    return mkdtemp(path) ? leftover_add(path, error)
                         : FAIL(error, ERROR_SYSTEM, "cannot make %s: %s; set TMPDIR to a writable directory",
                                path, strerror(errno));
}
