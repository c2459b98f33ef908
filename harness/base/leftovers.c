#include "harness/base/leftovers.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct leftover {
    struct leftover *next;
    char path[];
} * leftovers;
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

static void on_signal(int number)
{
    static const char text[] = "harness: a recording shrank or could not be read; check it and try again\n";
    sigset_t before = lock();
    for (const struct leftover *leftover = leftovers; leftover; leftover = leftover->next)
        unlink(leftover->path);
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
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        watch(numbers[i]);
}

void leftovers_watch_mapped_inputs(void)
{
    watch(SIGBUS);
}

bool leftover_add(const char *path, struct error *error)
{
    struct leftover *leftover = allocate(1, sizeof *leftover + strlen(path) + 1, error);
    if (!leftover)
        return false;
    memcpy(leftover->path, path, strlen(path));
    sigset_t before = lock();
    leftover->next = leftovers;
    leftovers = leftover;
    unlock(before);
    return true;
}

void leftover_remove(const char *path)
{
    unlink(path);
    sigset_t before = lock();
    struct leftover **link = &leftovers;
    while (*link && strcmp((*link)->path, path) != 0)
        link = &(*link)->next;
    struct leftover *found = *link;
    if (found)
        *link = found->next;
    unlock(before);
    free(found);
}
