#include "harness/measure/worker.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/base/clock.h"
#include "harness/base/text.h"
#include "harness/measure/status.h"

enum { READ_BYTES = 1 << 16, EXIT_GRACE_MS = 10000 };

/* Returns 0 or an errno. A kernel's printf goes to standard error, clear of the results. */
static int spawn(struct worker *worker, int child_socket)
{
    posix_spawn_file_actions_t actions;
    int result = posix_spawn_file_actions_init(&actions);
    if (result)
        return result;
    result = posix_spawn_file_actions_adddup2(&actions, child_socket, WORKER_SOCKET);
    if (!result)
        result = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (!result)
        result = posix_spawn(&worker->pid, "/proc/self/exe", &actions, NULL,
                             (char *[]){"harness", "worker", NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    return result;
}

static bool start(struct worker *worker, struct error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot connect to a worker process: %s", strerror(errno));
    int result = spawn(worker, ends[1]);
    close(ends[1]);
    worker->socket = ends[0];
    if (result == 0)
        return true;
    close(ends[0]);
    worker->pid = 0;
    return FAIL(error, ERROR_SYSTEM, "cannot start a worker process: %s", strerror(result));
}

/* Ends the process, and returns its wait status. */
static int reap(struct worker *worker)
{
    int status = 0;
    kill(worker->pid, SIGKILL);
    while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    close(worker->socket);
    free(worker->pending);
    *worker = (struct worker){0};
    return status;
}

void worker_stop(struct worker *worker)
{
    if (!worker->pid)
        return;
    shutdown(worker->socket, SHUT_WR); /* it leaves by itself, so that profilers can write their reports */
    poll(&(struct pollfd){.fd = worker->socket, .events = POLLIN}, 1, EXIT_GRACE_MS);
    reap(worker);
}

/* A failed write shows as a closed socket when the answer is read. */
static bool send_request(struct worker *worker, const struct request *request, struct error *error)
{
    cJSON *object = request_to_json(request);
    char *line = cJSON_PrintUnformatted(object);
    cJSON_Delete(object);
    if (!line)
        return FAIL_MEMORY(error);
    size_t length = strlen(line);
    line[length++] = '\n';
    for (size_t done = 0; done < length;) {
        ssize_t sent = send(worker->socket, line + done, length - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            break;
        done += sent > 0 ? (size_t)sent : 0;
    }
    free(line);
    return true;
}

/* The next message, or NULL if the worker has died or `*is_late`. */
static cJSON *receive(struct worker *worker, double deadline_ms, bool *is_late)
{
    for (;;) {
        char *end = worker->pending_bytes ? memchr(worker->pending, '\n', worker->pending_bytes) : NULL;
        if (end) {
            size_t length = (size_t)(end - worker->pending) + 1;
            cJSON *message = cJSON_ParseWithLength(worker->pending, length);
            worker->pending_bytes -= length;
            memmove(worker->pending, end + 1, worker->pending_bytes);
            return message;
        }
        double left_ms = fmax(deadline_ms - clock_now_ms(), 0);
        int ready = poll(&(struct pollfd){.fd = worker->socket, .events = POLLIN}, 1,
                         (int)fmin(ceil(left_ms), 60000));
        *is_late = ready == 0 && left_ms == 0;
        if (*is_late)
            return NULL;
        if (ready <= 0)
            continue;
        char *larger = realloc(worker->pending, worker->pending_bytes + READ_BYTES);
        if (!larger)
            return NULL;
        worker->pending = larger;
        ssize_t count = read(worker->socket, larger + worker->pending_bytes, READ_BYTES);
        if (count <= 0)
            return NULL;
        worker->pending_bytes += (size_t)count;
    }
}

static cJSON *record_loss(struct worker *worker, bool is_late, const char *phase, double timeout_seconds)
{
    int status = reap(worker);
    char message[256];
    if (is_late)
        text_format(message, sizeof message, "the %s phase took over %g s; --timeout sets the limit", phase,
                    timeout_seconds);
    else if (WIFSIGNALED(status))
        text_format(message, sizeof message, "the worker died in the %s phase: %s", phase,
                    strsignal(WTERMSIG(status)));
    else
        text_format(message, sizeof message, "the worker exited with status %d in the %s phase",
                    WEXITSTATUS(status), phase);
    return status_record(is_late ? STATUS_TIMEOUT : STATUS_CRASHED, message);
}

static cJSON *take_result(struct worker *worker, cJSON *message, struct error *error)
{
    cJSON *result = cJSON_DetachItemFromObjectCaseSensitive(message, "result");
    if (!result)
        FAIL(error, json_number(message, "kind") == ERROR_INPUT ? ERROR_INPUT : ERROR_SYSTEM, "%s",
             json_text(message, "error"));
    if (!result || cJSON_IsTrue(json_member(message, "is_tainted")))
        reap(worker);
    cJSON_Delete(message);
    return result;
}

cJSON *worker_measure(struct worker *worker, const struct request *request, double timeout_seconds,
                      struct error *error)
{
    if ((!worker->pid && !start(worker, error)) || !send_request(worker, request, error))
        return NULL;
    char phase[32] = "start";
    double start_ms = clock_now_ms();
    for (;;) {
        /* The limit is for the variant's code. Opening a device gets a generous one; the reference gets none.
         */
        double limit_seconds = text_equal(phase, "reference") ? INFINITY
                               : text_equal(phase, "start")   ? fmax(timeout_seconds, 120)
                               : text_equal(phase, "compile") ? fmax(timeout_seconds, 60)
                               : text_equal(phase, "sample")  ? timeout_seconds + request->sample_seconds
                                                              : timeout_seconds;
        bool is_late = false;
        cJSON *message = receive(worker, clock_now_ms() + limit_seconds * 1e3, &is_late);
        if (!message)
            return record_loss(worker, is_late, phase, limit_seconds);
        if (!json_member(message, "phase")) {
            cJSON *result = take_result(worker, message, error);
            json_add_figure(json_member(result, "costs_ms"), "total", clock_now_ms() - start_ms);
            return result;
        }
        text_copy(phase, sizeof phase, json_text(message, "phase"));
        cJSON_Delete(message);
    }
}
