#include "harness/store/run_search.h"

#include <string.h>

#include "harness/base/text.h"
#include "harness/store/records.h"

/* Named so that BATCH_MATCHES applies. */
#define ALL_RUNS                                                                                            \
    "(SELECT uid AS run, coalesce(git_commit, '') AS git_commit, coalesce(started_at, '') AS measured_at, " \
    "id FROM runs"                                                                                          \
    " UNION ALL SELECT run, (SELECT git_commit FROM index_batches WHERE run = d.run),"                      \
    "   (SELECT min(measured_at) FROM index_batches WHERE run = d.run), 0"                                  \
    " FROM (SELECT DISTINCT run FROM index_batches) d WHERE run NOT IN (SELECT uid FROM runs))"
#define NEWEST_FIRST " ORDER BY measured_at DESC, id DESC"

struct short_id short_uid(const char *uid)
{
    struct short_id id;
    text_format(id.text, sizeof id.text, "%.8s", uid);
    text_flatten(id.text);
    return id;
}

struct short_id short_commit(const cJSON *record)
{
    struct short_id id = short_uid(json_text(record, "git_commit"));
    if (cJSON_IsTrue(json_member(record, "git_dirty")))
        text_append(id.text, sizeof id.text, "+");
    return id;
}

static bool add_totals(struct store *store, cJSON *run, struct error *error)
{
    static const char sql[] =
        "SELECT json_object('measurements', count(*), 'ok', count(median_ms),"
        "  'workloads', json(w), 'variants', json(v), 'devices', json(d)), w FROM index_batches b"
        " JOIN index_timings ON batch = b.id, (SELECT json_group_array(DISTINCT workload) AS w,"
        "    json_group_array(DISTINCT variant) AS v, json_group_array(DISTINCT device) AS d FROM "
        "index_series"
        "  WHERE id IN (SELECT series FROM index_batches WHERE run = ?1)) WHERE run = ?1";
    sqlite3_stmt *query = store_prepare(store, sql, TEXTS(json_text(run, "uid")), error);
    bool ok = query != NULL;
    if (store_next(store, query, &ok, error))
        json_set(run, "totals", cJSON_Parse(store_text(query, 0)));
    sqlite3_finalize(query);
    return ok;
}

static cJSON *read_run(struct store *store, const char *uid, struct error *error)
{
    cJSON *rows = records_query(store, "run", "SELECT * FROM runs WHERE uid = ?1", TEXTS(uid), error);
    if (rows && !rows->child) {
        cJSON_Delete(rows);
        rows = records_query(
            store, "run",
            "SELECT ?1 AS uid, min(measured_at) AS started_at, git_commit FROM index_batches WHERE run = ?1",
            TEXTS(uid), error);
    }
    cJSON *run = cJSON_DetachItemFromArray(rows, 0);
    cJSON_Delete(rows);
    if (run && add_totals(store, run, error))
        return run;
    cJSON_Delete(run);
    return NULL;
}

cJSON *runs_list(struct store *store, const struct filter *filter, int64_t limit, struct error *error)
{
    static const char sql[] = "SELECT run FROM " ALL_RUNS " b WHERE" BATCH_MATCHES
                              "AND (NOT :narrows OR +run IN (SELECT run FROM index_batches"
                              "  WHERE +series IN (SELECT id FROM index_series s WHERE" SERIES_MATCHES
                              ")))" NEWEST_FIRST " LIMIT :limit";
    sqlite3_stmt *query = filter_prepare(store, filter, sql, error);
    query_bind_integer(query, ":narrows", filter_narrows_series(filter));
    query_bind_integer(query, ":limit", limit ? limit : -1);
    cJSON *runs = cJSON_CreateArray();
    bool ok = query != NULL;
    while (store_next(store, query, &ok, error))
        ok = cJSON_AddItemToArray(runs, read_run(store, store_text(query, 0), error));
    sqlite3_finalize(query);
    if (ok)
        return runs;
    cJSON_Delete(runs);
    return NULL;
}

/* Takes the query's only row, if it has one. A row that is the name itself ends the search. */
static bool take_only(struct store *store, const char *sql, const char *name, char uid[UID_BYTES],
                      struct error *error)
{
    sqlite3_stmt *query = store_prepare(store, sql, TEXTS(name), error);
    bool ok = query != NULL;
    while (!text_equal(uid, name) && store_next(store, query, &ok, error))
        if (uid[0])
            ok = FAIL(error, ERROR_INPUT, "several ids begin with %s; give more of it", name);
        else
            text_copy(uid, UID_BYTES, store_text(query, 0));
    sqlite3_finalize(query);
    return ok;
}

#define BEGINS(column) column " BETWEEN ?1 AND ?1 || iif(length(?1) < 4, '', '~')"

bool runs_resolve(struct store *store, const char *name, char uid[UID_BYTES], struct error *error)
{
    int64_t back = 0;
    uid[0] = '\0';
    if (text_equal(name, "last") ||
        (text_starts_with(name, "last~") && text_to_integer(name + 5, &back) && back >= 0))
        return take_only(
            store, "SELECT run FROM " ALL_RUNS NEWEST_FIRST " LIMIT 1 OFFSET CAST(substr(?1, 6) AS INTEGER)",
            name, uid, error);
    return !name[0] ||
           take_only(store,
                     "SELECT uid FROM runs WHERE " BEGINS(
                         "uid") " UNION SELECT run FROM index_batches WHERE " BEGINS("run") " ORDER BY 1",
                     name, uid, error);
}

cJSON *runs_find(struct store *store, const char *name, struct error *error)
{
    static const char *const fallbacks[] = {
        "SELECT uid FROM runs WHERE tag = ?1 ORDER BY started_at DESC, id DESC LIMIT 1",
        "SELECT DISTINCT run FROM measurements WHERE " BEGINS("uid")};
    char uid[UID_BYTES];
    bool ok = runs_resolve(store, name, uid, error);
    for (size_t i = 0; ok && name[0] && !uid[0] && i < COUNT_OF(fallbacks); i++)
        ok = take_only(store, fallbacks[i], name, uid, error);
    if (ok && !uid[0])
        ok = FAIL(error, ERROR_INPUT, "the log has no run \"%s\"; `harness history` lists them", name);
    return ok ? read_run(store, uid, error) : NULL;
}

#define PROVENANCE_OF(batches)                                                                               \
    "SELECT workload, variant, device, backend, driver, compiler, flags, git_commit, git_dirty, source_hash" \
    " FROM measurements WHERE id IN (SELECT (SELECT min(measurement) FROM index_timings WHERE batch = b.id)" \
    "   FROM " batches ") GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 ORDER BY min(id)"

/* A live comparison has no measurements. Its outcome describes both sides. */
static bool add_live_sides(struct store *store, const char *uid, cJSON *rows, struct error *error)
{
    cJSON *runs = records_query(store, "run", "SELECT outcome FROM runs WHERE uid = ?1", TEXTS(uid), error);
    const cJSON *pair;
    cJSON_ArrayForEach (pair, json_member(cJSON_GetArrayItem(runs, 0), "outcome"))
        for (const char *const *side = TEXTS("a", "b"); text_equal(json_text(pair, "basis"), "live") && *side;
             side++) {
            cJSON *row = cJSON_Duplicate(json_member(pair, *side), true);
            json_set(row, "kind", cJSON_CreateString("provenance"));
            cJSON_AddItemToArray(rows, row);
        }
    bool ok = runs != NULL;
    cJSON_Delete(runs);
    return ok;
}

cJSON *runs_provenance(struct store *store, const char *uid, struct error *error)
{
    cJSON *rows = records_query(store, "provenance", PROVENANCE_OF("index_batches b WHERE run = ?1"),
                                TEXTS(uid), error);
    if (!rows || add_live_sides(store, uid, rows, error))
        return rows;
    cJSON_Delete(rows);
    return NULL;
}

cJSON *runs_provenance_matching(struct store *store, const struct filter *filter, struct error *error)
{
    static const char sql[] =
        PROVENANCE_OF("index_batches b JOIN index_series s ON s.id = b.series WHERE" SERIES_MATCHES);
    return records_collect(store, "provenance", filter_prepare(store, filter, sql, error), error);
}
