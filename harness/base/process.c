#include "harness/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t process_start(const struct child *child, struct error *error)
{
    const char *program = child->program ? child->program : child->arguments[0];
    posix_spawn_file_actions_t actions;
    pid_t pid = 0;
    int failure = posix_spawn_file_actions_init(&actions);
    for (int i = 0; !failure && i < CHILD_DESCRIPTORS; i++)
        if (child->descriptors[i] != INHERITED)
            failure = posix_spawn_file_actions_adddup2(&actions, child->descriptors[i], i);
    if (!failure)
        failure = posix_spawnp(&pid, program, &actions, NULL, child->arguments,
                               child->environment ? child->environment : environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        FAIL(error, ERROR_SYSTEM, "cannot run %s: %s", child->arguments[0], strerror(failure));
    return failure ? 0 : pid;
}

int process_wait(pid_t pid)
{
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

char *process_output(char *const *arguments, int *status, struct error *error)
{
    int ends[2];
    FILE *stream = pipe2(ends, O_CLOEXEC) == 0 ? fdopen(ends[0], "r") : NULL;
    if (!stream) {
        FAIL(error, ERROR_SYSTEM, "cannot make a pipe for %s: %s", arguments[0], strerror(errno));
        return NULL;
    }
    pid_t pid = process_start(
        &(struct child){.arguments = arguments, .descriptors = {INHERITED, ends[1], ends[1], INHERITED}},
        error);
    close(ends[1]);
    char *text = NULL;
    if (pid && getdelim(&text, &(size_t){0}, '\0', stream) < 0) {
        free(text);
        text = allocate(1, 1, error);
    }
    fclose(stream);
    *status = pid ? process_wait(pid) : -1;
    return text;
}
