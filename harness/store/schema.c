#include "harness/store/schema.h"

#include <errno.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/store/migrations.h"

enum { APPLICATION_ID = 0x48524E53 }; /* "HRNS" */

bool schema_version(struct store *store, int64_t *version, struct error *error)
{
    /* One statement, so that another process cannot create the log between the three readings. */
    static const char sql[] =
        "SELECT CASE WHEN application_id = CAST(?1 AS INTEGER) THEN user_version"
        "  WHEN application_id = 0 AND NOT EXISTS (SELECT 1 FROM sqlite_master) THEN 0 ELSE -1 END"
        " FROM pragma_application_id, pragma_user_version";
    if (sqlite3_libversion_number() < 3034000)
        return FAIL(error, ERROR_SYSTEM,
                    "the log needs SQLite 3.34 or later, and this is %s; put a newer libsqlite3.so.0 on "
                    "LD_LIBRARY_PATH",
                    sqlite3_libversion());
    char id[16];
    text_format(id, sizeof id, "%d", APPLICATION_ID);
    if (!store_query_integer(store, sql, TEXTS(id), version, error))
        return false;
    if (*version < 0)
        return FAIL(error, ERROR_INPUT,
                    "%s is another program's database; name a log, or a new file, with --db", store->path);
    if (*version > SCHEMA_VERSION)
        return FAIL(error, ERROR_INPUT,
                    "the log %s has version %d and this program reads up to %d; use a newer harness",
                    store->path, (int)*version, SCHEMA_VERSION);
    return true;
}

/* WAL needs memory shared by all who use the log, which the clients of these do not have. */
static bool is_on_network(const char *path)
{
    static const uint32_t types[] = {
        0x00006969, /* NFS */
        0xFF534D42, /* CIFS */
        0xFE534D42, /* SMB 2 */
        0x0BD00BD0, /* Lustre */
        0x47504653, /* GPFS */
        0x19830326, /* BeeGFS */
        0x00C36400, /* Ceph */
    };
    struct statfs system;
    if (statfs(path, &system) != 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if ((uint32_t)system.f_type == types[i])
            return true;
    return false;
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

/* The caller holds the write lock, so the copy is what the migration starts from. An earlier copy stays. */
static bool back_up(struct store *store, int64_t version, char path[PATH_MAX], struct error *error)
{
    char temporary_path[PATH_MAX];
    text_format(temporary_path, PATH_MAX, "%s-backup", store->path);
    text_format(path, PATH_MAX, "%s.v%d.bak", store->path, (int)version);
    for (int n = 2; access(path, F_OK) == 0; n++)
        text_format(path, PATH_MAX, "%s.v%d.bak%d", store->path, (int)version, n);
    unlink(temporary_path);
    sqlite3 *from = NULL, *to = NULL;
    int result = sqlite3_open_v2(store->path, &from, SQLITE_OPEN_READONLY, NULL);
    result = result == SQLITE_OK ? sqlite3_open(temporary_path, &to) : result;
    result = result == SQLITE_OK ? database_copy(from, to) : result;
    sqlite3_close(from);
    sqlite3_close(to);
    if (result == SQLITE_OK && rename(temporary_path, path) == 0)
        return true;
    FAIL(error, ERROR_SYSTEM, "cannot back up the log as %s before upgrading it: %s; make room there", path,
         result == SQLITE_OK ? strerror(errno) : sqlite3_errstr(result));
    unlink(temporary_path);
    return false;
}

static bool migrate(struct store *store, struct error *error)
{
    int64_t version = 0;
    char backup_path[PATH_MAX] = "", finish[128];
    bool ok = store_execute(store, "BEGIN IMMEDIATE", error) && schema_version(store, &version, error);
    if (ok && version > 0 && version < SCHEMA_VERSION && !store->is_copy)
        ok = back_up(store, version, backup_path, error);
    for (; ok && version < SCHEMA_VERSION; version++)
        for (const char *const *sql = schema_migrations[version]; ok && *sql; sql++)
            ok = store_execute(store, *sql, error);
    text_format(finish, sizeof finish, "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                APPLICATION_ID, SCHEMA_VERSION);
    ok = ok && store_execute(store, finish, error);
    if (ok && backup_path[0])
        fprintf(stderr, "upgraded the log to version %d; the old one is kept as %s\n", SCHEMA_VERSION,
                backup_path);
    return ok;
}

bool schema_ensure(struct store *store, struct error *error)
{
    int64_t version = 0;
    if (!schema_version(store, &version, error))
        return false;
    if (version == 0 && !store->is_copy && !is_on_network(store->path) && !use_wal(store, error))
        return false;
    return version == SCHEMA_VERSION || migrate(store, error);
}

int database_copy(sqlite3 *from, sqlite3 *to)
{
    sqlite3_backup *backup = sqlite3_backup_init(to, "main", from, "main");
    if (!backup)
        return sqlite3_errcode(to);
    int result = sqlite3_backup_step(backup, -1);
    sqlite3_backup_finish(backup);
    return result == SQLITE_DONE ? SQLITE_OK : result;
}
