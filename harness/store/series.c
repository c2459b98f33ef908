#include "harness/store/series.h"

#include <math.h>

#include "harness/base/text.h"
#include "harness/catalog/user_workload.h"
#include "harness/plan/source.h"
#include "harness/store/records.h"

/* Keyed by workload. The dimensions that the filter gives replace the defaults. */
static cJSON *default_shapes(const struct filter *filter)
{
    cJSON *shapes = cJSON_CreateObject();
    for (const struct workload *const *workload = all_workloads; *workload; workload++) {
        struct values shape;
        struct error of_another_workload;
        if (workload_complete_shape(*workload, &filter->shape, &shape, &of_another_workload))
            json_set(shapes, (*workload)->name, values_to_json(&shape));
    }
    return shapes;
}

cJSON *series_main(struct store *store, const struct filter *filter, enum series_preference preference,
                   struct error *error)
{
    static const char sql[] =
        "SELECT series, workload, variant, device, backend FROM (SELECT id AS series, workload, variant, "
        "device, backend,"
        "    max((workload || shape IN (SELECT key || value FROM json_each(:defaults)))"
        "      || printf('%012d', iif(:by_points, (SELECT count(*) FROM index_points WHERE series = s.id),"
        "        (SELECT count(*) FROM index_batches WHERE series = s.id))) || last_ok_at)"
        "  FROM index_series s WHERE last_ok_at IS NOT NULL AND" SERIES_MATCHES
        "    AND (:tag || :commit || :since || :until = ''"
        "      OR EXISTS (SELECT 1 FROM index_batches b WHERE series = s.id AND" BATCH_MATCHES "))"
        "  GROUP BY workload, variant, device, backend) ORDER BY workload, device, backend, length(variant), "
        "variant";
    sqlite3_stmt *query = filter_prepare(store, filter, sql, error);
    query_bind_integer(query, ":by_points", preference == MOST_POINTS);
    query_bind_json(query, ":defaults", default_shapes(filter));
    return records_collect(store, "series", query, error);
}

cJSON *series_latest(struct store *store, const struct filter *filter, int64_t limit, struct error *error)
{
    static const char sql[] =
        "SELECT id AS series, workload, variant, shape, last_ok_at FROM index_series s WHERE" SERIES_MATCHES
        "AND last_ok_at IS NOT NULL ORDER BY last_ok_at DESC, id DESC LIMIT :limit";
    sqlite3_stmt *query = filter_prepare(store, filter, sql, error);
    query_bind_integer(query, ":limit", limit);
    return records_collect(store, "series", query, error);
}

cJSON *series_workloads(struct store *store, const struct filter *filter, struct error *error)
{
    static const char sql[] =
        "SELECT DISTINCT workload FROM index_series s WHERE last_ok_at IS NOT NULL AND" SERIES_MATCHES
        "ORDER BY workload != :first, workload";
    sqlite3_stmt *query = filter_prepare(store, filter, sql, error);
    query_bind_text(query, ":first", workload_find(NULL, error)->name);
    return records_collect(store, "workload", query, error);
}

/* The latest measurement of each point of :series, if it is ok: on any input, or on :pattern. The index has
 * the first, which serves unless the series has both that pattern and another. */
#define POINTS "(SELECT * FROM index_points WHERE series = :series AND median_ms IS NOT NULL)"
#define POINTS_OF_PATTERN                                                                                    \
    "(SELECT * FROM (SELECT id AS measurement, params, source_hash, max(measured_at) AS measured_at,"        \
    "    iif(status = 'ok', median_ms, NULL) AS median_ms FROM measurements WHERE id IN (SELECT measurement" \
    "    FROM index_batches b JOIN index_timings ON batch = b.id WHERE series = :series AND pattern = "      \
    ":pattern)"                                                                                              \
    "  GROUP BY params) WHERE median_ms IS NOT NULL)"
#define ON_POINTS(query)                        \
    (const char *const[])                       \
    {                                           \
        query(POINTS), query(POINTS_OF_PATTERN) \
    }

/* Runs the one of a pair of ON_POINTS that suits the series. */
static cJSON *ask_of_points(struct store *store, const cJSON *series, const char *const sql[2],
                            const char *kind, const char *source_hash, struct error *error)
{
    const char *pattern = workload_usual_pattern(json_text(series, "workload"));
    int64_t id = (int64_t)json_number(series, "series");
    sqlite3_stmt *query =
        store_keep(store,
                   "SELECT 1 FROM index_batches WHERE series = :series AND pattern != ''"
                   " GROUP BY series HAVING max(pattern = :pattern) > min(pattern = :pattern)",
                   error);
    query_bind_integer(query, ":series", id);
    query_bind_text(query, ":pattern", pattern);
    bool ok = query != NULL, is_mixed = store_next(store, query, &ok, error);
    sqlite3_reset(query);
    query = ok ? store_keep(store, sql[is_mixed], error) : NULL;
    query_bind_integer(query, ":series", id);
    query_bind_text(query, ":pattern", pattern);
    query_bind_text(query, ":hash", source_hash);
    return records_take(store, kind, query, error);
}

cJSON *series_points(struct store *store, const cJSON *series, struct error *error)
{
#define ALL_OF(points) "SELECT * FROM measurements WHERE id IN (SELECT measurement FROM " points ")"
    return ask_of_points(store, series, ON_POINTS(ALL_OF), "measurement", NULL, error);
}

bool series_best(struct store *store, const cJSON *series, const char *source_hash, cJSON **record,
                 struct error *error)
{
#define BEST_OF(points)                                                                     \
    "SELECT * FROM measurements WHERE id = (SELECT measurement FROM " points                \
    " WHERE source_hash IS coalesce("                                                       \
    "    (SELECT source_hash FROM " points " WHERE source_hash = nullif(:hash, '')),"       \
    "    (SELECT source_hash FROM (SELECT source_hash, max(measured_at) FROM " points ")))" \
    "  ORDER BY median_ms LIMIT 1)"
    cJSON *rows = ask_of_points(store, series, ON_POINTS(BEST_OF), "measurement", source_hash, error);
    bool ok = rows != NULL;
    *record = cJSON_DetachItemFromArray(rows, 0);
    cJSON_Delete(rows);
    return ok;
}

cJSON *series_values(struct store *store, const cJSON *series, const char *source_hash, struct error *error)
{
#define VALUES_OF(points)                                                                                   \
    "WITH tried AS (SELECT e.key AS name, e.value, m.id, m.median_ms, m.resident_ms FROM " points " p"      \
    "  JOIN measurements m ON m.id = p.measurement, json_each(p.params) e WHERE coalesce(p.source_hash, "   \
    "'') = :hash)"                                                                                          \
    "SELECT name, value, m.median_ms, m.low_ms, m.high_ms, m.samples_ms, r.resident_ms"                     \
    "  FROM (SELECT name, value, id, min(median_ms) FROM tried GROUP BY 1, 2)"                              \
    "  JOIN (SELECT name, value, min(resident_ms) AS resident_ms FROM tried GROUP BY 1, 2) r USING (name, " \
    "value)"                                                                                                \
    "  JOIN measurements m USING (id) ORDER BY name, m.median_ms"
    return ask_of_points(store, series, ON_POINTS(VALUES_OF), "value", source_hash, error);
}

cJSON *series_profiled(struct store *store, const cJSON *like, const char *variant, const char *source_hash,
                       struct error *error)
{
    static const char sql[] =
        "SELECT m.* FROM measurements l JOIN index_series s ON s.workload = l.workload AND s.variant = ?2"
        "    AND s.shape = l.shape AND s.device = l.device AND s.backend = coalesce(l.backend, '')"
        "  JOIN index_batches b ON b.series = s.id AND b.source_hash = ?3 AND b.pattern = "
        "coalesce(l.pattern, '')"
        "  JOIN index_timings t ON t.batch = b.id JOIN measurements m ON m.id = t.measurement"
        "  WHERE l.uid = ?1 AND instr(m.extra, '\"counters\":[')"
        "  ORDER BY iif(m.params = l.params, m.measured_at, '') DESC, m.median_ms LIMIT 1";
    return records_query(store, "measurement", sql, TEXTS(json_text(like, "uid"), variant, source_hash),
                         error);
}

cJSON *series_versions(struct store *store, int64_t series, const struct filter *filter, struct error *error)
{
#define MATCHING_BATCHES "index_batches b WHERE series = :series AND" BATCH_MATCHES
    static const char sql[] = /* inputs of other kinds than the latest do not compare */
        "SELECT id AS batch, measured_at, git_commit || git_dirty || source_hash AS version "
        "FROM " MATCHING_BATCHES
        "  AND pattern = (SELECT pattern FROM (SELECT pattern, max(measured_at) FROM " MATCHING_BATCHES "))"
        " ORDER BY version, measured_at DESC, id DESC";
    sqlite3_stmt *query = filter_prepare(store, filter, sql, error);
    query_bind_integer(query, ":series", series);
    return records_collect(store, "batch", query, error);
}

const struct variant *variant_of_record(const cJSON *record)
{
    struct error unknown;
    const struct workload *workload = workload_find(json_text(record, "workload"), &unknown);
    return workload ? variant_find(workload, json_text(record, "variant"), &unknown) : NULL;
}

struct digest source_hash_today(const cJSON *record)
{
    const struct variant *variant = variant_of_record(record);
    return variant ? source_hash(variant->file) : (struct digest){""};
}

bool source_hash_current(struct store *store, const cJSON *record, struct digest *hash, struct error *error)
{
    *hash = source_hash_today(record);
    const char *workload = json_text(record, "workload");
    if (workload_is_built_in(workload) || text_equal(workload, USER_WORKLOAD))
        return true;
    cJSON *rows =
        records_query(store, "batch",
                      "SELECT source_hash FROM index_batches WHERE series IN (SELECT id FROM index_series"
                      "  WHERE workload = ?1 AND variant = ?2) ORDER BY measured_at DESC, id DESC LIMIT 1",
                      TEXTS(workload, json_text(record, "variant")), error);
    bool ok = rows != NULL;
    text_copy(hash->text, sizeof hash->text, json_text(cJSON_GetArrayItem(rows, 0), "source_hash"));
    cJSON_Delete(rows);
    return ok;
}

bool batch_reader_open(struct batch_reader *reader, struct store *store, bool is_resident,
                       struct error *error)
{
#define TIMES(columns) \
    "SELECT measurement, point, " columns " FROM index_timings WHERE batch = ?1 ORDER BY measurement DESC"
    *reader = (struct batch_reader){.store = store};
    reader->query =
        store_prepare(store,
                      is_resident ? TIMES("resident_count, resident_ms, resident_low_ms, resident_high_ms")
                                  : TIMES("sample_count, median_ms, low_ms, high_ms"),
                      NULL, error);
    return reader->query && store_hold(store, error) &&
           store_query_integer(store, "SELECT max(id) + 1 FROM index_points", NULL, &reader->point_limit,
                               error);
}

void batch_reader_close(struct batch_reader *reader)
{
    sqlite3_finalize(reader->query);
    if (reader->store)
        store_release(reader->store);
    *reader = (struct batch_reader){0};
}

void batch_reader_seek(struct batch_reader *reader, int64_t batch)
{
    sqlite3_reset(reader->query);
    sqlite3_bind_int64(reader->query, 1, batch);
}

static double read_ms(sqlite3_stmt *row, int column)
{
    double ms = sqlite3_column_double(row, column);
    return ms > 0 ? ms : NAN;
}

bool batch_reader_next(struct batch_reader *reader, struct logged_time *time, bool *ok, struct error *error)
{
    sqlite3_stmt *row = reader->query;
    if (!store_next(reader->store, row, ok, error))
        return false;
    *time = (struct logged_time){sqlite3_column_int64(row, 0),
                                 sqlite3_column_int64(row, 1),
                                 sqlite3_column_int(row, 2),
                                 read_ms(row, 3),
                                 read_ms(row, 4),
                                 read_ms(row, 5)};
    if (time->point < 1 || time->point >= reader->point_limit)
        *ok = FAIL(error, ERROR_INPUT,
                   "the index tables of %s were edited; export it, and import that into a new log",
                   reader->store->path);
    return *ok;
}
