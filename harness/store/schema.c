#include "harness/store/schema.h"

#include "harness/base/text.h"

enum { APPLICATION_ID = 0x48524E53 }; /* "HRNS" */

/* Element n takes a log from version n to n + 1. Released elements never change.
 * A column's declared type tells store/records.c how it maps to JSON. */
static const char *const MIGRATIONS[] = {
    "CREATE TABLE runs ("
    "  id INTEGER PRIMARY KEY, uid TEXT NOT NULL UNIQUE, started_at TEXT, finished_at TEXT,"
    "  command JSON_TEXT, experiment JSON_TEXT, fingerprint TEXT, git_commit TEXT, git_dirty BOOLEAN,"
    "  extra JSON_TEXT);"
    "CREATE TABLE measurements ("
    "  id INTEGER PRIMARY KEY, workload TEXT NOT NULL, variant TEXT NOT NULL, device TEXT NOT NULL,"
    "  shape JSON_TEXT NOT NULL, params JSON_TEXT NOT NULL, status TEXT NOT NULL, message TEXT,"
    "  median_ms REAL, low_ms REAL, high_ms REAL, rate REAL, stages_ms JSON_TEXT, bound TEXT, share REAL,"
    "  resident_ms REAL, resident_low_ms REAL, resident_high_ms REAL, resident_stages_ms JSON_TEXT,"
    "  resident_bound TEXT, resident_share REAL, ceilings JSON_TEXT,"
    "  items REAL, input_bytes INTEGER, output_bytes INTEGER, pattern TEXT, seed INTEGER, verification TEXT,"
    "  backend TEXT, driver TEXT, compiler TEXT, flags TEXT, git_commit TEXT, git_dirty BOOLEAN, source_hash "
    "TEXT,"
    "  uid TEXT NOT NULL UNIQUE, run TEXT, measured_at TEXT, costs_ms JSON_TEXT,"
    "  samples_ms JSON_TEXT, resident_samples_ms JSON_TEXT, extra JSON_TEXT);"
    "CREATE INDEX measurements_by_run ON measurements (run);"
    "CREATE INDEX measurements_by_point ON measurements (workload, shape, device, backend, variant, params, "
    "measured_at);",
};
enum { VERSION = COUNT_OF(MIGRATIONS) };

static bool read_version(struct store *store, int64_t *version, struct error *error)
{
    /* One statement, so that another process cannot create the log between the three readings. */
    static const char sql[] =
        "SELECT CASE WHEN application_id = CAST(?1 AS INTEGER) THEN user_version"
        "  WHEN application_id = 0 AND NOT EXISTS (SELECT 1 FROM sqlite_master) THEN 0 ELSE -1 END"
        " FROM pragma_application_id, pragma_user_version";
    char id[16];
    text_format(id, sizeof id, "%d", APPLICATION_ID);
    if (!store_query_integer(store, sql, TEXTS(id), version, error))
        return false;
    if (*version < 0)
        return FAIL(error, ERROR_INPUT,
                    "%s is another program's database; name a log, or a new file, with --db", store->path);
    if (*version > VERSION)
        return FAIL(error, ERROR_INPUT,
                    "the log %s has version %d and this program reads up to %d; use a newer harness",
                    store->path, (int)*version, VERSION);
    return true;
}

/* Changing the journal does not wait for other connections as other statements do. */
static bool use_wal(struct store *store, struct error *error)
{
    for (int attempt = 0; attempt < 100; attempt++) {
        if (store_execute(store, "PRAGMA journal_mode = WAL", error))
            return true;
        if (sqlite3_errcode(store->db) != SQLITE_BUSY)
            break;
        sqlite3_sleep(20);
    }
    return false;
}

static bool migrate(struct store *store, struct error *error)
{
    int64_t version = 0;
    bool ok = store_execute(store, "BEGIN IMMEDIATE", error) && read_version(store, &version, error);
    for (; ok && version < VERSION; version++)
        ok = store_execute(store, MIGRATIONS[version], error);
    char finish[128];
    text_format(finish, sizeof finish, "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                APPLICATION_ID, VERSION);
    return ok && store_execute(store, finish, error);
}

bool schema_ensure(struct store *store, struct error *error)
{
    int64_t version = 0;
    if (!read_version(store, &version, error))
        return false;
    return version == VERSION || ((version > 0 || use_wal(store, error)) && migrate(store, error));
}
