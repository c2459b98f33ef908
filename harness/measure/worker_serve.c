#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "harness/base/clock.h"
#include "harness/measure/worker.h"
#include "harness/store/status.h"

static const char *latest_phase;
static double announced_ms;

/* Each run names its phase anew, to have the whole timeout. Short runs do not wake the other process. */
static void announce(const char *phase)
{
    enum { QUIET_MS = 20 };
    if (phase == latest_phase && clock_now_ms() < announced_ms + QUIET_MS)
        return;
    latest_phase = phase;
    announced_ms = clock_now_ms();
    dprintf(WORKER_SOCKET, "{\"phase\":\"%s\"}\n", phase);
}

static cJSON *carry_out(struct bench *bench, struct spec_list *specs, const cJSON *question,
                        struct error *error)
{
    struct request request;
    struct paired paired;
    latest_phase = NULL;
    if (json_member(question, "sides"))
        return paired_from_json(&paired, question, specs, error) ? bench_compare(bench, &paired, error)
                                                                 : NULL;
    return request_from_json(&request, question, specs, error) ? bench_measure(bench, &request, error) : NULL;
}

static bool answer(struct bench *bench, struct spec_list *specs, const char *line, struct error *error)
{
    cJSON *question = cJSON_Parse(line), *reply = cJSON_CreateObject();
    cJSON *result = carry_out(bench, specs, question, error);
    if (result) {
        json_set(reply, "result", result);
        cJSON_AddBoolToObject(reply, "is_tainted", bench_is_tainted(bench));
    } else {
        cJSON_AddStringToObject(reply, "error", error->message);
        cJSON_AddNumberToObject(reply, "kind", error->kind);
    }
    char *text = cJSON_PrintUnformatted(reply);
    bool ok = text && dprintf(WORKER_SOCKET, "%s\n", text) > 0;
    free(text);
    cJSON_Delete(reply);
    cJSON_Delete(question);
    return ok || FAIL(error, ERROR_SYSTEM, "the worker cannot send its result");
}

bool worker_serve(struct error *error)
{
    struct stat status;
    FILE *requests =
        fstat(WORKER_SOCKET, &status) == 0 && S_ISSOCK(status.st_mode) ? fdopen(WORKER_SOCKET, "r") : NULL;
    if (!requests)
        return FAIL(error, ERROR_INPUT,
                    "the worker command is for the harness's own use; see `harness --help`");
    prctl(PR_SET_PDEATHSIG, SIGKILL);            /* a hung kernel must not outlive its sweep */
    prctl(PR_SET_NAME, "harness");               /* rather than "exe" */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* a crash is a row in the log, not a core file */

    struct bench *bench = bench_create(announce, error);
    bool ok = bench != NULL;
    struct spec_list specs = {0};
    char *line = NULL;
    size_t capacity = 0;
    while (ok && getline(&line, &capacity, requests) > 0)
        ok = answer(bench, &specs, line, error);
    free(line);
    bench_destroy(bench);
    spec_list_release(&specs);
    return ok; /* the socket stays open until the process ends: its closing is the sign of that */
}

static void keep_quiet(const char *phase)
{
    (void)phase;
}

bool worker_serve_file(const char *path, struct error *error)
{
    struct json_file file = {0};
    struct spec_list specs = {0};
    struct bench *bench = json_file_load(&file, path, error) ? bench_create(keep_quiet, error) : NULL;
    cJSON *record = bench ? carry_out(bench, &specs, file.root, error) : NULL;
    bool ok = record && (status_of(record) == STATUS_OK ||
                         FAIL(error, ERROR_SYSTEM, "%s", json_text(record, "message")));
    cJSON_Delete(record);
    bench_destroy(bench);
    spec_list_release(&specs);
    json_file_destroy(&file);
    return ok;
}
