#include "harness/store/latest.h"

#include <stdlib.h>

#define MATCHES                                                                                        \
    "(?1 = '' OR workload = ?1) AND (?2 = '' OR variant = ?2) AND instr(lower(device), lower(?3)) > 0" \
    " AND (?5 = '' OR backend = ?5)"                                                                   \
    " AND NOT EXISTS (SELECT 1 FROM json_each(?4) AS wanted WHERE NOT EXISTS"                          \
    "   (SELECT 1 FROM json_each(shape) AS own WHERE own.key = wanted.key AND own.value = wanted.value))"
#define GROUP "workload, variant, device, backend, shape"

static sqlite3_stmt *prepare(struct store *store, const struct selection *selection, const char *sql,
                             struct error *error)
{
    cJSON *object = values_to_json(&selection->shape);
    char *shape = cJSON_PrintUnformatted(object);
    sqlite3_stmt *query = shape || FAIL_MEMORY(error)
                              ? store_prepare(store, sql,
                                              TEXTS(selection->workload ? selection->workload : "",
                                                    selection->variant ? selection->variant : "",
                                                    selection->device ? selection->device : "", shape,
                                                    selection->backend ? selection->backend : ""),
                                              error)
                              : NULL;
    free(shape);
    cJSON_Delete(object);
    return query;
}

bool selection_visit(const struct selection *selection, record_visitor *const *passes, void *context,
                     struct error *error)
{
    static const char sql[] = "SELECT * FROM measurements WHERE " MATCHES " ORDER BY id";
    struct store *store = store_open(selection->db_path, STORE_READ, error);
    sqlite3_stmt *query = store ? prepare(store, selection, sql, error) : NULL;
    bool ok = query && store_execute(store, "BEGIN", error);
    for (; ok && *passes; passes++)
        ok = records_visit(store, "measurement", query, *passes, context, error);
    sqlite3_finalize(query);
    store_close(store);
    return ok;
}

cJSON *selection_latest(const struct selection *selection, struct error *error)
{
    static const char sql[] =
        "SELECT * FROM measurements WHERE id IN (SELECT id FROM (SELECT id, source_hash,"
        "    row_number() OVER (PARTITION BY " GROUP ", source_hash, params"
        "      ORDER BY measured_at DESC, id DESC) AS age,"
        "    first_value(source_hash) OVER (PARTITION BY " GROUP
        "      ORDER BY measured_at DESC, id DESC) AS newest"
        "    FROM measurements WHERE " MATCHES ") WHERE age = 1 AND source_hash IS newest)"
        " ORDER BY " GROUP ", id";
    struct store *store = store_open(selection->db_path, STORE_READ, error);
    cJSON *records =
        store ? records_collect(store, "measurement", prepare(store, selection, sql, error), error) : NULL;
    store_close(store);
    return records;
}

bool records_agree_on(const cJSON *a, const cJSON *b, const char *key)
{
    const cJSON *first = json_member(a, key), *second = json_member(b, key);
    return first == second || cJSON_Compare(first, second, true);
}

bool records_share_group(const cJSON *a, const cJSON *b)
{
    static const char *const keys[] = {"workload", "variant", "device", "backend", "shape"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (!records_agree_on(a, b, keys[i]))
            return false;
    return true;
}
