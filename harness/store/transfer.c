#include "harness/store/transfer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/declared.h"
#include "harness/base/digest.h"
#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/store/records.h"
#include "harness/store/sources.h"
#include "harness/store/status.h"

enum { KINDS_MAX = 8 };

static bool visit_kind(struct store *store, const struct record_kind *kind, record_visitor *visit,
                       void *context, struct error *error)
{
    char sql[128];
    text_format(sql, sizeof sql, "SELECT * FROM %s ORDER BY id", kind->table);
    sqlite3_stmt *query = store_prepare(store, sql, NULL, error);
    bool ok = records_visit(store, kind->name, query, visit, context, error);
    sqlite3_finalize(query);
    return ok;
}

static bool visit_log(struct store *store, record_visitor *visit, void *context, struct error *error)
{
    bool ok = store_hold(store, error);
    for (const struct record_kind *kind = record_kinds; ok && kind->name; kind++)
        ok = visit_kind(store, kind, visit, context, error);
    store_release(store);
    return ok;
}

static bool print_exactly(cJSON *record, void *stream, struct error *error)
{
    return sources_add_bytes(record, error) && record_print(record, stream, error);
}

bool store_export(struct store *store, FILE *stream, struct error *error)
{
    return visit_log(store, print_exactly, stream, error);
}

static bool check_measurement(const cJSON *record, struct error *error)
{
    static const char *const texts[] = {"workload", "variant", "device"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (!json_text(record, texts[i])[0])
            return FAIL(error, ERROR_INPUT, "a measurement needs a \"%s\"", texts[i]);
    if (!cJSON_IsObject(json_member(record, "shape")) || !cJSON_IsObject(json_member(record, "params")))
        return FAIL(error, ERROR_INPUT, "a measurement needs the objects \"shape\" and \"params\"");
    if (status_of(record) == STATUS_COUNT)
        return FAIL(error, ERROR_INPUT, "\"%s\" is not a status", json_text(record, "status"));
    if (status_of(record) == STATUS_OK && !(json_number(record, "median_ms") > 0))
        return FAIL(error, ERROR_INPUT, "an ok measurement needs a \"median_ms\" above 0");
    return true;
}

/* A record from another tool has no uid. Its content gives it one, so that it too is imported only once. */
static bool ensure_uid(cJSON *record, struct error *error)
{
    if (json_member(record, "uid") && !cJSON_IsNull(json_member(record, "uid")))
        return true;
    char *text = cJSON_PrintUnformatted(record);
    if (!text)
        return FAIL_MEMORY(error);
    json_set(record, "uid", cJSON_CreateString(digest_of(text, strlen(text)).text));
    free(text);
    return true;
}

struct importer {
    struct store *store;
    struct record_writer *writers[KINDS_MAX];
    struct import_counts *counts;
};

/* A run that was imported while it was going on gets its end when that arrives. */
static bool complete_run(struct store *store, const cJSON *record, struct error *error)
{
    char *outcome = cJSON_PrintUnformatted(json_member(record, "outcome"));
    bool ok = store_change(
        store,
        "UPDATE runs SET finished_at = coalesce(finished_at, nullif(?2, '')),"
        " outcome = coalesce(outcome, nullif(?3, 'null')) WHERE uid = ?1",
        TEXTS(json_text(record, "uid"), json_text(record, "finished_at"), outcome ? outcome : "null"), error);
    free(outcome);
    return ok;
}

static bool import_record(cJSON *record, void *context, struct error *error)
{
    struct importer *importer = context;
    const char *kind = json_text(record, "kind");
    if (!cJSON_IsObject(record) || !kind[0])
        return FAIL(error, ERROR_INPUT, "not a JSON object with a \"kind\"");
    int index = 0;
    while (record_kinds[index].name && !text_equal(record_kinds[index].name, kind))
        index++;
    if (text_equal(kind, "best")) /* a sweep's --json output ends with these, and they repeat a measurement */
        return true;
    if (!record_kinds[index].name)
        return FAIL(error, ERROR_INPUT, "the log holds no records of kind \"%s\"", kind);
    bool is_measurement = text_equal(kind, "measurement"), is_new;
    if ((is_measurement && !check_measurement(record, error)) || !sources_accept_record(record, error) ||
        !ensure_uid(record, error) || !record_write(importer->writers[index], record, &is_new, error))
        return false;
    importer->counts->added += is_measurement && is_new;
    importer->counts->present += is_measurement && !is_new;
    return is_new || !text_equal(kind, "run") || complete_run(importer->store, record, error);
}

static bool import_lines(struct importer *importer, const char *path, struct error *error)
{
    FILE *file = file_open(path, error);
    bool ok = file != NULL;
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length;
    for (long number = 1; ok && (length = getline(&line, &capacity, file)) > 0; number++) {
        const char *content = text_skip_mark(line);
        bool is_text = strlen(line) == (size_t)length;
        if (is_text && !content[strspn(content, " \t\r\n")])
            continue;
        cJSON *record = is_text ? cJSON_ParseWithOpts(content, NULL, true) : NULL;
        ok = import_record(record, importer, error);
        cJSON_Delete(record);
        if (!ok && error->kind == ERROR_INPUT)
            FAIL(error, ERROR_INPUT,
                 "%s:%ld: %s; give lines as `harness export` writes them (nothing was imported)", path,
                 number, error->message);
    }
    if (ok && ferror(file))
        ok = FAIL(error, ERROR_SYSTEM, "cannot read %s: %s", path, strerror(errno));
    free(line);
    file_close(file);
    return ok;
}

static bool import_log(struct importer *importer, const char *path, struct error *error)
{
    struct store *other = store_open(path, STORE_PEEK, error);
    bool ok = other && visit_log(other, import_record, importer, error);
    store_close(other);
    if (!ok)
        error_prefix(error, "nothing was imported from %s", path);
    return ok;
}

/* Closing a file drops this process's locks on it, so the log itself must not be opened as one. */
static bool import_file(struct importer *importer, const char *path, struct error *error)
{
    bool is_log = file_is_same(path, importer->store->path) ||
                  (!text_equal(path, "-") && declared_by_file(path).kind == DECLARED_DATABASE);
    return is_log ? import_log(importer, path, error) : import_lines(importer, path, error);
}

bool store_import(struct store *store, const char *const *paths, int path_count, struct import_counts *counts,
                  struct error *error)
{
    struct importer importer = {.store = store, .counts = counts};
    *counts = (struct import_counts){0};
    bool ok = store_execute(store, "PRAGMA cache_size = -32768; BEGIN IMMEDIATE", error);
    for (int i = 0; ok && record_kinds[i].name; i++) {
        importer.writers[i] = record_writer_create(store, record_kinds[i].name, error);
        ok = importer.writers[i] != NULL;
    }
    for (int i = 0; ok && i < path_count; i++)
        ok = import_file(&importer, paths[i], error);
    for (int i = 0; i < KINDS_MAX; i++)
        record_writer_destroy(importer.writers[i]);
    if (ok && store_execute(store, "COMMIT", error))
        return true;
    sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    return false;
}
