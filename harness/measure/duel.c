#include "harness/measure/duel.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static bool open_arena(struct arena *arena, struct error *error)
{
    int ends[2];
    posix_spawn_file_actions_t actions;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot connect to a second process: %s", strerror(errno));
    arena->answers = fdopen(ends[0], "r");
    int result = arena->answers ? posix_spawn_file_actions_init(&actions) : ENOMEM;
    if (result == 0) {
        bool is_set = posix_spawn_file_actions_adddup2(&actions, ends[1], DUEL_SOCKET) == 0 &&
                      posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO) == 0;
        result = is_set ? posix_spawn(&arena->pid, "/proc/self/exe", &actions, NULL,
                                      (char *[]){"harness", "duel", NULL}, environ)
                        : ENOMEM;
        posix_spawn_file_actions_destroy(&actions);
    }
    close(ends[1]);
    if (result == 0)
        return true;
    if (arena->answers)
        fclose(arena->answers);
    else
        close(ends[0]);
    *arena = (struct arena){0};
    return FAIL(error, ERROR_SYSTEM, "cannot start a second process: %s", strerror(result));
}

/* The process leaves when its socket closes. This returns its wait status. */
static int reap_arena(struct arena *arena)
{
    int status = 0;
    fclose(arena->answers);
    while (waitpid(arena->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    *arena = (struct arena){0};
    return status;
}

void arena_close(struct arena *arena)
{
    if (arena->answers)
        reap_arena(arena);
}

/* A process that has died shows when the answer is read. */
static cJSON *ask(struct arena *arena, const struct duel *duel)
{
    cJSON *question = cJSON_CreateObject(), *sides = cJSON_AddArrayToObject(question, "sides");
    for (int i = 0; i < duel->side_count; i++)
        cJSON_AddItemToArray(sides, request_to_json(&duel->sides[i]));
    cJSON_AddBoolToObject(question, "is_resident", duel->is_resident);
    cJSON_AddNumberToObject(question, "threshold", duel->threshold);
    cJSON_AddNumberToObject(question, "sample_seconds", duel->sample_seconds);
    cJSON_AddNumberToObject(question, "timeout_seconds", duel->timeout_seconds);
    char *text = cJSON_PrintUnformatted(question), *line = NULL;
    size_t capacity = 0, length = text ? strlen(text) + 1 : 0;
    if (text)
        text[length - 1] = '\n';
    bool is_sent = text && send(fileno(arena->answers), text, length, MSG_NOSIGNAL) == (ssize_t)length;
    cJSON *answer = is_sent && getline(&line, &capacity, arena->answers) > 0 ? cJSON_Parse(line) : NULL;
    free(line);
    free(text);
    cJSON_Delete(question);
    return answer;
}

static void read_times(const cJSON *times, struct duel *duel)
{
    for (int side = 0; side < duel->side_count; side++) {
        const cJSON *list = cJSON_GetArrayItem(times, side), *time;
        duel->round_count = 0;
        cJSON_ArrayForEach (time, list)
            if (duel->round_count < PAIRS_MAX)
                duel->ms[side][duel->round_count++] = time->valuedouble;
    }
}

bool duel_run(struct arena *arena, struct duel *duel, struct error *error)
{
    if (!arena->answers && !open_arena(arena, error))
        return false;
    cJSON *answer = ask(arena, duel);
    read_times(json_member(answer, "times_ms"), duel);
    int status = duel->round_count ? 0 : reap_arena(arena);
    if (answer && !duel->round_count)
        FAIL(error, (enum error_kind)json_number(answer, "kind"), "%s", json_text(answer, "error"));
    else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        FAIL(error, ERROR_SYSTEM, "a run took over %g s; --timeout sets the limit", duel->timeout_seconds);
    else if (!answer)
        FAIL(error, ERROR_SYSTEM, "the measuring process died: %s; `harness compare` finds a faulty variant",
             WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
    cJSON_Delete(answer);
    return duel->round_count > 0;
}
