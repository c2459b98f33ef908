/* Points run in a second process, so that a crash or a hang costs one point and not the sweep.
 *
 * The two exchange JSON lines over a socket: a request one way; then {"phase"} lines, and last a
 * {"result", "is_tainted"} or an {"error", "kind"} line, the other way. */
#pragma once

#include <sys/types.h>

#include "harness/measure/bench.h"

enum { WORKER_SOCKET = 3 }; /* the worker's file descriptor */

/* Starts zeroed. The process is started when needed, and again after a failure. */
struct worker {
    pid_t pid;
    int socket;
    char *pending; /* received and not yet parsed */
    size_t pending_bytes;

    /* The request in progress. */
    bool is_busy;
    char phase[32];
    double timeout_seconds, start_ms, phase_start_ms;
};

/* The point's record, whatever became of it. A run that outlasts `timeout_seconds` is a timeout.
 * NULL means that the machine failed, not the point. */
cJSON *worker_measure(struct worker *worker, const struct request *request, double timeout_seconds,
                      struct error *error);

/* Fills in the times of a paired comparison. A side that fails in any way is an error. */
bool worker_compare(struct worker *worker, struct paired *paired, double timeout_seconds,
                    struct error *error);

/* worker_measure in parts, so that several workers can be busy at once. The request is as request_to_json
 * gives it. Collecting never waits: it leaves *record NULL while the worker is still busy. */
bool worker_submit(struct worker *worker, const cJSON *request, double timeout_seconds, struct error *error);
bool worker_collect(struct worker *worker, cJSON **record, struct error *error);

/* Sleeps until a busy worker has something to collect, for at most `limit_ms`. */
enum { WORKERS_MAX = 257 };
void workers_wait(const struct worker *workers, int count, double limit_ms);

/* An idle worker is let go in good order, and a busy one is killed. */
void worker_stop(struct worker *worker);

/* The worker's side: `harness worker` answers requests until the socket closes. */
bool worker_serve(struct error *error);

/* `harness worker FILE` carries out the one request in a file. Any outcome but ok is an error. */
bool worker_serve_file(const char *path, struct error *error);
