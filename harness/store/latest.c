#include "harness/store/latest.h"

#include "harness/base/text.h"

#define MEASUREMENT_MATCHES \
    SERIES_MATCHES "AND (:pattern = '' OR pattern = :pattern) AND (:run = '' OR run = :run) "
#define GROUP "workload, variant, device, backend, shape, pattern"

bool measurements_visit(struct store *store, const struct filter *filter, record_visitor *const *passes,
                        void *context, struct error *error)
{
    static const char sql[] = "SELECT * FROM measurements s WHERE" MEASUREMENT_MATCHES "ORDER BY id";
    sqlite3_stmt *query = filter_prepare(store, filter, sql, error);
    bool ok = query && store_hold(store, error);
    for (; ok && *passes; passes++)
        ok = records_visit(store, "measurement", query, *passes, context, error);
    sqlite3_finalize(query);
    store_release(store);
    return ok;
}

cJSON *measurements_latest(struct store *store, const struct filter *filter, struct error *error)
{
    static const char sql[] =
        "SELECT * FROM measurements WHERE id IN (SELECT id FROM (SELECT id, source_hash,"
        "    row_number() OVER (PARTITION BY " GROUP ", source_hash, params"
        "      ORDER BY measured_at DESC, id DESC) AS age,"
        "    first_value(source_hash) OVER (PARTITION BY " GROUP
        "      ORDER BY measured_at DESC, id DESC) AS newest"
        "    FROM measurements s WHERE" MEASUREMENT_MATCHES ") WHERE age = 1 AND source_hash IS newest)"
        " ORDER BY " GROUP ", id";
    return records_collect(store, "measurement", filter_prepare(store, filter, sql, error), error);
}

cJSON *measurements_elsewhere(struct store *store, const cJSON *record, struct error *error)
{
    static const char sql[] =
        "SELECT params FROM (SELECT params, device, id, row_number() OVER"
        "    (PARTITION BY device, backend, shape ORDER BY median_ms, id) AS place"
        "  FROM measurements WHERE workload = ?1 AND variant = ?2 AND status = 'ok' AND median_ms > 0"
        "    AND NOT (device = ?3 AND shape = :shape))"
        " WHERE place <= 64 ORDER BY place, device = ?3 DESC, id DESC";
    sqlite3_stmt *query = store_prepare(
        store, sql,
        TEXTS(json_text(record, "workload"), json_text(record, "variant"), json_text(record, "device")),
        error);
    query_bind_json(query, ":shape", cJSON_Duplicate(json_member(record, "shape"), true));
    return records_collect(store, "suggestion", query, error);
}

bool measurement_device_like(struct store *store, const cJSON *record, const char *start,
                             struct device_label *device, struct error *error)
{
    static const char sql[] =
        "SELECT m.device FROM index_series s JOIN measurements m USING (workload, variant, device, shape)"
        " WHERE s.workload = ?1 AND s.variant = ?2 AND instr(s.device, ?3) = 1"
        "   AND coalesce(measured_at, '') = ?4 AND params = :params"
        "   AND coalesce(abs(median_ms / :time - 1) < 1e-12, median_ms IS :time) LIMIT 1";
    sqlite3_stmt *query = store_prepare(store, sql,
                                        TEXTS(json_text(record, "workload"), json_text(record, "variant"),
                                              start, json_text(record, "measured_at")),
                                        error);
    query_bind_json(query, ":params", cJSON_Duplicate(json_member(record, "params"), true));
    if (query) /* SQLite takes NAN as NULL */
        sqlite3_bind_double(query, sqlite3_bind_parameter_index(query, ":time"),
                            json_number(record, "median_ms"));
    bool ok = query != NULL;
    text_copy(device->text, sizeof device->text,
              store_next(store, query, &ok, error) ? store_text(query, 0) : "");
    sqlite3_finalize(query);
    return ok;
}

bool measurements_have_device(struct store *store, const char *device, bool *has, struct error *error)
{
    int64_t count = 0;
    bool ok = store_query_integer(store, "SELECT count(*) FROM index_series WHERE device = ?1", TEXTS(device),
                                  &count, error);
    *has = count > 0;
    return ok;
}

bool records_agree_on(const cJSON *a, const cJSON *b, const char *key)
{
    const cJSON *first = json_member(a, key), *second = json_member(b, key);
    return first == second || cJSON_Compare(first, second, true);
}

bool records_share_group(const cJSON *a, const cJSON *b)
{
    static const char *const keys[] = {"workload", "variant", "device", "backend", "shape", "pattern"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (!records_agree_on(a, b, keys[i]))
            return false;
    return true;
}
