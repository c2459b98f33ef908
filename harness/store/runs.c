#include "harness/store/runs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/embedded.h"
#include "harness/base/text.h"
#include "harness/store/filter.h"

cJSON *run_describe(const cJSON *command, const cJSON *experiment, const struct run_labels *labels)
{
    cJSON *record = cJSON_CreateObject();
    json_set(record, "command", cJSON_Duplicate(command, true));
    json_set(record, "experiment", cJSON_Duplicate(experiment, true));
    const char *const texts[][2] = {
        {"tag", labels->tag}, {"note", labels->note}, {"rerun_of", labels->rerun_of}};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i][1] && texts[i][1][0])
            cJSON_AddStringToObject(record, texts[i][0], texts[i][1]);
    return record;
}

const cJSON *run_spec(const cJSON *run, const char *variant)
{
    const cJSON *spec;
    cJSON_ArrayForEach (spec, json_member(run, "specs"))
        if (text_equal(json_text(spec, "variant"), variant))
            break;
    return spec;
}

/* Each run locks one byte of a file beside the log; the system frees it however the process ends.
 * False only if a live process holds it: without working locks, runs still resume. */
static bool try_lock(struct run *run)
{
    struct flock lock = {.l_type = F_WRLCK,
                         .l_whence = SEEK_SET,
                         .l_len = 1,
                         .l_start = (off_t)(digest_checksum(run->uid.text, strlen(run->uid.text)) >> 2)};
    return fcntl(run->lock_file, F_OFD_SETLK, &lock) == 0 || (errno != EAGAIN && errno != EACCES);
}

/* Another process may finish a run between the search and the lock. */
static bool take_up(struct run *run, const char *uid, const char *note, struct error *error)
{
    static const char sql[] = "UPDATE runs SET note = coalesce(nullif(?2, ''), note),"
                              " extra = json_set(coalesce(extra, '{}'), '$.resumed_at', ?3)"
                              " WHERE uid = ?1 AND finished_at IS NULL";
    struct timestamp now = timestamp_now();
    text_copy(run->uid.text, sizeof run->uid.text, uid);
    if (!try_lock(run))
        return true;
    bool ok = store_change(run->store, sql, TEXTS(uid, note, now.text), error);
    run->is_resumed = ok && sqlite3_changes(run->store->db) > 0;
    return ok;
}

/* A run is given up once an equal one has started afresh after its last point, and has finished. */
static bool find_abandoned(struct run *run, const cJSON *record, struct error *error)
{
#define IS_EQUAL "fingerprint = ?1 AND coalesce(tag, '') = ?2"
    static const char sql[] =
        "SELECT uid FROM runs r WHERE " IS_EQUAL " AND finished_at IS NULL AND NOT EXISTS (SELECT 1 FROM runs"
        "  WHERE " IS_EQUAL " AND finished_at IS NOT NULL AND json_extract(extra, '$.resumed_at') IS NULL"
        "    AND started_at > coalesce((SELECT max(measured_at) FROM measurements WHERE run = r.uid), "
        "r.started_at))"
        " ORDER BY id DESC";
    cJSON *runs = records_query(run->store, "run", sql,
                                TEXTS(json_text(record, "fingerprint"), json_text(record, "tag")), error);
    bool ok = runs != NULL;
    for (const cJSON *old = ok ? runs->child : NULL; ok && old && !run->is_resumed; old = old->next)
        ok = take_up(run, json_text(old, "uid"), json_text(record, "note"), error);
    cJSON_Delete(runs);
    return ok;
}

static bool add_run(struct run *run, cJSON *record, struct error *error)
{
    run->uid = digest_unique();
    try_lock(run);
    cJSON_AddStringToObject(record, "uid", run->uid.text);
    cJSON_AddStringToObject(record, "started_at", timestamp_now().text);
    if (!json_member(record, "git_commit")) {
        cJSON_AddStringToObject(record, "git_commit", build_git_commit);
        cJSON_AddBoolToObject(record, "git_dirty", build_git_dirty);
    }
    char host[HOST_NAME_MAX + 1] = "";
    if (gethostname(host, HOST_NAME_MAX) == 0)
        cJSON_AddStringToObject(record, "host", host);
    return record_add(run->store, "run", record, error);
}

bool run_begin(struct run *run, struct store *store, cJSON *record, bool may_resume, struct error *error)
{
    char lock_path[PATH_MAX + 8];
    text_format(lock_path, sizeof lock_path, "%s-runs", store->path);
    *run = (struct run){.store = store, .lock_file = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666)};
    if (may_resume && !find_abandoned(run, record, error))
        return false;
    return run->is_resumed || add_run(run, record, error);
}

bool run_visit(struct store *store, const char *uid, record_visitor *visit, void *context,
               struct error *error)
{
    sqlite3_stmt *query =
        store_prepare(store, "SELECT * FROM measurements WHERE run = ?1 ORDER BY id", TEXTS(uid), error);
    bool ok = records_visit(store, "measurement", query, visit, context, error);
    sqlite3_finalize(query);
    return ok;
}

bool run_finish(struct run *run, struct error *error)
{
    struct timestamp now = timestamp_now();
    return store_change(run->store, "UPDATE runs SET finished_at = ?1 WHERE uid = ?2",
                        TEXTS(now.text, run->uid.text), error);
}

bool run_set_outcome(struct store *store, const char *uid, const cJSON *outcome, struct error *error)
{
    char *text = cJSON_PrintUnformatted(outcome);
    bool ok =
        text ? store_change(store, "UPDATE runs SET outcome = ?1 WHERE uid = ?2", TEXTS(text, uid), error)
             : FAIL_MEMORY(error);
    free(text);
    return ok;
}

bool runs_count(struct store *store, int64_t *count, struct error *error)
{
    return store_query_integer(store, "SELECT max(id) FROM runs", NULL, count, error);
}

cJSON *run_mark_repeat(struct store *store, int64_t count, const cJSON *command, const char *original,
                       struct error *error)
{
    sqlite3_stmt *query = store_prepare(
        store, "SELECT uid FROM runs WHERE id > :id AND command = :command LIMIT 1", NULL, error);
    query_bind_integer(query, ":id", count);
    query_bind_json(query, ":command", cJSON_Duplicate(command, true));
    cJSON *runs = records_collect(store, "run", query, error);
    if (!runs || store_change(store, "UPDATE runs SET rerun_of = ?1 WHERE uid = ?2",
                              TEXTS(original, json_text(runs->child, "uid")), error))
        return runs;
    cJSON_Delete(runs);
    return NULL;
}

void run_release(struct run *run)
{
    if (run->store && run->lock_file >= 0)
        close(run->lock_file);
    *run = (struct run){0};
}
