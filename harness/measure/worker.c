#include "harness/measure/worker.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/base/clock.h"
#include "harness/base/process.h"
#include "harness/base/text.h"
#include "harness/store/status.h"

enum { READ_BYTES = 1 << 16, EXIT_GRACE_MS = 10000 };

/* A kernel's printf goes to standard error, clear of the results. */
static bool start(struct worker *worker, struct error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot connect to a worker process: %s", strerror(errno));
    worker->pid =
        process_start(&(struct child){.arguments = (char *[]){"harness", "worker", NULL},
                                      .program = "/proc/self/exe",
                                      .descriptors = {INHERITED, STDERR_FILENO, INHERITED, ends[1]}},
                      error);
    worker->socket = ends[0];
    close(ends[1]);
    if (!worker->pid)
        close(ends[0]);
    return worker->pid != 0;
}

/* Ends the process, and returns its wait status. */
static int reap(struct worker *worker)
{
    kill(worker->pid, SIGKILL);
    int status = process_wait(worker->pid);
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
    poll(&(struct pollfd){.fd = worker->socket, .events = POLLIN}, 1, worker->is_busy ? 0 : EXIT_GRACE_MS);
    reap(worker);
}

/* A failed write shows as a closed socket when the answer is read. */
static bool send_request(struct worker *worker, const cJSON *request, struct error *error)
{
    char *line = cJSON_PrintUnformatted(request);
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

/* The next message, or NULL if there is none yet or the worker `*has_died`. */
static cJSON *receive(struct worker *worker, bool *has_died)
{
    for (;;) {
        char *end = worker->pending_bytes ? memchr(worker->pending, '\n', worker->pending_bytes) : NULL;
        if (end) {
            size_t length = (size_t)(end - worker->pending) + 1;
            cJSON *message = cJSON_ParseWithLength(worker->pending, length);
            worker->pending_bytes -= length;
            memmove(worker->pending, end + 1, worker->pending_bytes);
            *has_died = !message;
            return message;
        }
        if (poll(&(struct pollfd){.fd = worker->socket, .events = POLLIN}, 1, 0) <= 0)
            return NULL;
        char *larger = realloc(worker->pending, worker->pending_bytes + READ_BYTES);
        worker->pending = larger ? larger : worker->pending;
        ssize_t count = larger ? read(worker->socket, larger + worker->pending_bytes, READ_BYTES) : 0;
        *has_died = count <= 0;
        if (*has_died)
            return NULL;
        worker->pending_bytes += (size_t)count;
    }
}

/* The limit is for the variant's code. Opening and probing a device get a generous one; the reference gets
 * none. */
static double limit_seconds(const struct worker *worker)
{
    const char *phase = worker->phase;
    return text_equal(phase, "reference")                                ? INFINITY
           : text_equal(phase, "start") || text_equal(phase, "ceilings") ? fmax(worker->timeout_seconds, 120)
           : text_equal(phase, "profile") ? fmax(100 * worker->timeout_seconds, 120)
           : text_equal(phase, "compile") ? fmax(worker->timeout_seconds, 60)
           : text_equal(phase, "energy")  ? worker->timeout_seconds + 10
                                          : worker->timeout_seconds;
}

static double time_left_ms(const struct worker *worker)
{
    return worker->phase_start_ms + limit_seconds(worker) * 1e3 - clock_now_ms();
}

/* No point can be judged without the reference, so its loss ends the run. */
static cJSON *record_loss(struct worker *worker, bool is_late, struct error *error)
{
    struct worker lost = *worker;
    int status = reap(worker);
    if (is_late)
        FAIL(error, ERROR_INPUT, "the %s phase took over %g s; --timeout sets the limit", lost.phase,
             limit_seconds(&lost));
    else if (WIFSIGNALED(status))
        FAIL(error, ERROR_INPUT, "the worker died in the %s phase: %s", lost.phase,
             strsignal(WTERMSIG(status)));
    else
        FAIL(error, ERROR_INPUT, "the worker exited with status %d in the %s phase", WEXITSTATUS(status),
             lost.phase);
    if (text_equal(lost.phase, PHASE_REFERENCE_KERNEL))
        return NULL;
    cJSON *record = status_record(is_late ? STATUS_TIMEOUT : STATUS_CRASHED, error->message);
    if (!record)
        FAIL_MEMORY(error);
    return record;
}

static cJSON *take_result(struct worker *worker, cJSON *message, struct error *error)
{
    cJSON *result = cJSON_DetachItemFromObjectCaseSensitive(message, "result");
    if (!result)
        FAIL(error, (enum error_kind)json_number(message, "kind"), "%s", json_text(message, "error"));
    if (!result || cJSON_IsTrue(json_member(message, "is_tainted")))
        reap(worker);
    cJSON_Delete(message);
    return result;
}

static void enter_phase(struct worker *worker, const char *phase)
{
    text_copy(worker->phase, sizeof worker->phase, phase);
    worker->phase_start_ms = clock_now_ms();
}

bool worker_submit(struct worker *worker, const cJSON *request, double timeout_seconds, struct error *error)
{
    if ((!worker->pid && !start(worker, error)) || !send_request(worker, request, error))
        return false;
    worker->is_busy = true;
    worker->timeout_seconds = timeout_seconds;
    worker->start_ms = clock_now_ms();
    enter_phase(worker, "start");
    return true;
}

bool worker_collect(struct worker *worker, cJSON **record, struct error *error)
{
    bool has_died = false;
    cJSON *message;
    *record = NULL;
    while ((message = receive(worker, &has_died)) && json_member(message, "phase")) {
        enter_phase(worker, json_text(message, "phase"));
        cJSON_Delete(message);
    }
    if (!message && !has_died && time_left_ms(worker) > 0)
        return true;
    double total_ms = clock_now_ms() - worker->start_ms;
    worker->is_busy = false;
    *record = message ? take_result(worker, message, error) : record_loss(worker, !has_died, error);
    json_add_figure(json_member(*record, "costs_ms"), "total", total_ms);
    return *record != NULL;
}

void workers_wait(const struct worker *workers, int count, double limit_ms)
{
    struct pollfd sockets[WORKERS_MAX];
    nfds_t busy_count = 0;
    for (int i = 0; i < count; i++) {
        if (!workers[i].is_busy)
            continue;
        sockets[busy_count++] = (struct pollfd){.fd = workers[i].socket, .events = POLLIN};
        limit_ms = fmin(limit_ms, time_left_ms(&workers[i]));
    }
    poll(sockets, busy_count, (int)ceil(fmin(fmax(limit_ms, 0), 60000)));
}

/* Takes the request. */
static cJSON *ask(struct worker *worker, cJSON *request, double timeout_seconds, struct error *error)
{
    cJSON *record = NULL;
    bool ok = worker_submit(worker, request, timeout_seconds, error);
    cJSON_Delete(request);
    while (ok && !record) {
        workers_wait(worker, 1, INFINITY);
        ok = worker_collect(worker, &record, error);
    }
    return record;
}

cJSON *worker_measure(struct worker *worker, const struct request *request, double timeout_seconds,
                      struct error *error)
{
    return ask(worker, request_to_json(request), timeout_seconds, error);
}

bool worker_compare(struct worker *worker, struct paired *paired, double timeout_seconds, struct error *error)
{
    cJSON *record = ask(worker, paired_to_json(paired), timeout_seconds, error);
    paired_read_times(paired, record);
    if (record && !paired->round_count)
        FAIL(error, ERROR_SYSTEM, "%s; `harness compare` finds a faulty variant",
             json_text(record, "message"));
    cJSON_Delete(record);
    return paired->round_count > 0;
}
