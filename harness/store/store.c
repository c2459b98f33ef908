#include "harness/store/store.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/checkout.h"
#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/store/migrations.h"
#include "harness/store/schema.h"

/* A locked log is reported soon while nothing is at stake. Later, a result is worth a long wait. */
enum { BUSY_LIMIT_MS = 5000, WRITER_BUSY_LIMIT_MS = 600000 };

static bool choose_path(const char *given, char path[PATH_MAX], struct error *error)
{
    const char *from_environment = getenv("HARNESS_DB");
    if (!given && from_environment && from_environment[0])
        given = from_environment;
    if (given && (!given[0] || strlen(given) >= PATH_MAX - 32))
        return FAIL(error, ERROR_INPUT, "the log's path is empty or too long; give another with --db");
    if (given) {
        /* SQLite gives these beginnings meanings of their own; here they are file names. */
        text_format(path, PATH_MAX, "%s%s", given[0] == ':' || text_starts_with(given, "file:") ? "./" : "",
                    given);
        return true;
    }
    if (checkout_find(path))
        text_append(path, PATH_MAX, "/results/results.db");
    else if (directory_of_user(path, "XDG_DATA_HOME", ".local/share"))
        text_append(path, PATH_MAX, "/results.db");
    else
        path[0] = '\0'; /* no such file exists, so it reads as an empty log */
    return true;
}

bool store_fail(struct store *store, struct error *error)
{
    const char *path = store->path, *reason = sqlite3_errmsg(store->db);
    int code = sqlite3_errcode(store->db) & 0xFF, cause = sqlite3_system_errno(store->db);
    if (code == SQLITE_IOERR && cause == 0) /* SQLite does not keep it for a failed commit */
        cause = errno;
    bool is_full = (code == SQLITE_IOERR || code == SQLITE_CANTOPEN) &&
                   (cause == ENOSPC || cause == EDQUOT || cause == EFBIG);
    switch (is_full ? SQLITE_FULL : code) {
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
        return FAIL(error, ERROR_SYSTEM,
                    "the log %s is locked by another program; close that, or use another --db", path);
    case SQLITE_READONLY:
    case SQLITE_PERM:
        return FAIL(error, ERROR_INPUT,
                    "the log %s is read-only; make it and its directory writable, or use another --db", path);
    case SQLITE_NOTADB:
        return FAIL(error, ERROR_INPUT, "%s is not a database; name a log, or a new file, with --db", path);
    case SQLITE_CORRUPT:
        return FAIL(error, ERROR_INPUT,
                    "the log %s is damaged; rescue it with sqlite3's .recover, or use another --db", path);
    case SQLITE_CANTOPEN:
        return FAIL(error, ERROR_INPUT,
                    "cannot open the log %s; check that it is a file in a writable directory", path);
    case SQLITE_FULL:
        return FAIL(error, ERROR_SYSTEM,
                    "the disk or quota of the log %s is full; free some space and run again to resume", path);
    default:
        return FAIL(error, ERROR_SYSTEM, "the log %s failed: %s; check its disk, or use another --db", path,
                    reason);
    }
}

bool store_execute(struct store *store, const char *sql, struct error *error)
{
    return sqlite3_exec(store->db, sql, NULL, NULL, NULL) == SQLITE_OK || store_fail(store, error);
}

bool store_hold(struct store *store, struct error *error)
{
    return store_execute(store, "BEGIN", error);
}

void store_release(struct store *store)
{
    sqlite3_exec(store->db, "COMMIT", NULL, NULL, NULL);
}

sqlite3_stmt *store_prepare(struct store *store, const char *sql, const char *const *texts,
                            struct error *error)
{
    sqlite3_stmt *statement = NULL;
    int result = sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL);
    for (int i = 0; result == SQLITE_OK && texts && texts[i]; i++)
        result = sqlite3_bind_text(statement, i + 1, texts[i], -1, SQLITE_TRANSIENT);
    if (result == SQLITE_OK)
        return statement;
    store_fail(store, error);
    sqlite3_finalize(statement);
    return NULL;
}

sqlite3_stmt *store_keep(struct store *store, const char *sql, struct error *error)
{
    sqlite3_stmt **kept = store->kept;
    while (*kept && !text_equal(sqlite3_sql(*kept), sql))
        kept++;
    assert(kept < store->kept + COUNT_OF(store->kept) - 1);
    return *kept = *kept ? *kept : store_prepare(store, sql, NULL, error);
}

bool store_query_integer(struct store *store, const char *sql, const char *const *texts, int64_t *value,
                         struct error *error)
{
    sqlite3_stmt *statement = store_prepare(store, sql, texts, error);
    if (!statement)
        return false;
    int result = sqlite3_step(statement);
    if (result == SQLITE_ROW)
        *value = sqlite3_column_int64(statement, 0);
    bool ok = result == SQLITE_ROW || result == SQLITE_DONE || store_fail(store, error);
    sqlite3_finalize(statement);
    return ok;
}

bool store_change(struct store *store, const char *sql, const char *const *texts, struct error *error)
{
    int64_t unused;
    return store_query_integer(store, sql, texts, &unused, error);
}

bool store_next(struct store *store, sqlite3_stmt *query, bool *ok, struct error *error)
{
    int result = *ok ? sqlite3_step(query) : SQLITE_DONE;
    if (result != SQLITE_ROW && result != SQLITE_DONE)
        *ok = store_fail(store, error);
    return result == SQLITE_ROW;
}

const char *store_text(sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? text : "";
}

/* SQLite cannot read a WAL log without making files beside it, unless it is told that nobody writes. */
static bool connect_immutable(struct store *store, struct error *error)
{
    char uri[3 * PATH_MAX + 32] = "file:";
    for (const char *at = store->path; *at; at++)
        text_append(uri, sizeof uri, "%%%02X", (unsigned char)*at);
    text_append(uri, sizeof uri, "?immutable=1");
    sqlite3_close(store->db);
    return sqlite3_open_v2(uri, &store->db, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL) == SQLITE_OK ||
           store_fail(store, error);
}

static bool connect(struct store *store, const char *name, struct error *error)
{
    if (sqlite3_open_v2(name, &store->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
                        NULL) != SQLITE_OK)
        return store_fail(store, error);
    sqlite3_busy_timeout(store->db, BUSY_LIMIT_MS);
    return true;
}

/* The mode is honoured for root too: whoever set it meant to protect the log. */
static bool is_protected(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !(status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH));
}

static bool connect_to_read(struct store *store, int64_t *version, struct error *error)
{
    if (!connect(store, store->path, error))
        return false;
    if (schema_version(store, version, error))
        return true;
    int code = sqlite3_extended_errcode(store->db);
    char journal[PATH_MAX + 8];
    text_format(journal, sizeof journal, "%s-wal", store->path);
    return (code == SQLITE_READONLY_DIRECTORY || code == SQLITE_CANTOPEN) && access(journal, F_OK) != 0 &&
           connect_immutable(store, error) && schema_version(store, version, error);
}

static bool switch_to_copy(struct store *store, struct error *error)
{
    sqlite3 *original = store->db;
    store->is_copy = true;
    bool ok = connect(store, "", error);
    int result = ok && original ? database_copy(original, store->db) : SQLITE_OK;
    sqlite3_close(original);
    return ok && (result == SQLITE_OK ||
                  FAIL(error, ERROR_SYSTEM, "cannot make a temporary copy of the old log %s: %s", store->path,
                       sqlite3_errstr(result)));
}

static bool open_to_read(struct store *store, bool may_upgrade, struct error *error)
{
    struct stat status;
    int64_t version = 0;
    bool is_empty =
        stat(store->path, &status) == 0 ? S_ISREG(status.st_mode) && status.st_size == 0 : errno == ENOENT;
    if (!is_empty && !connect_to_read(store, &version, error))
        return false;
    if (version == SCHEMA_VERSION)
        return true;
    bool in_place = may_upgrade && version > 0 && !is_protected(store->path) &&
                    sqlite3_db_readonly(store->db, "main") == 0;
    return (in_place || switch_to_copy(store, error)) && schema_ensure(store, error);
}

static bool open_to_write(struct store *store, struct error *error)
{
    if (!store->path[0])
        return FAIL(error, ERROR_INPUT, "there is no home directory for the log; name one with --db");
    if (is_protected(store->path))
        return FAIL(error, ERROR_INPUT, "the log %s is read-only; make it writable, or use another --db",
                    store->path);
    if (!directory_make_for(store->path, error) || !connect(store, store->path, error) ||
        !schema_ensure(store, error) ||
        !store_execute(store, "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE; COMMIT", error))
        return false;
    sqlite3_busy_timeout(store->db, WRITER_BUSY_LIMIT_MS);
    return true;
}

struct store *store_open(const char *path, enum store_access access, struct error *error)
{
    struct store *store = allocate(1, sizeof *store, error);
    if (store && choose_path(path, store->path, error) &&
        (access == STORE_WRITE ? open_to_write(store, error)
                               : open_to_read(store, access == STORE_READ, error)))
        return store;
    store_close(store);
    return NULL;
}

bool store_allows_threads(const struct store *store)
{
    return !store->is_copy && sqlite3_threadsafe();
}

void store_close(struct store *store)
{
    for (size_t i = 0; store && i < COUNT_OF(store->kept); i++)
        sqlite3_finalize(store->kept[i]);
    if (store)
        sqlite3_close_v2(store->db);
    free(store);
}
