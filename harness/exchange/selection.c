#include "harness/exchange/selection.h"

#include <stdlib.h>

#define MATCHES                                                                                        \
    "(?1 = '' OR workload = ?1) AND (?2 = '' OR variant = ?2) AND instr(lower(device), lower(?3)) > 0" \
    " AND (?5 = '' OR backend = ?5)"                                                                   \
    " AND NOT EXISTS (SELECT 1 FROM json_each(?4) AS wanted WHERE NOT EXISTS"                          \
    "   (SELECT 1 FROM json_each(shape) AS own WHERE own.key = wanted.key AND own.value = wanted.value))"
#define GROUP "workload, variant, device, backend, shape"

static bool visit_rows(struct store *store, sqlite3_stmt *query, record_visitor *visit, void *context,
                       struct error *error)
{
    bool ok = true;
    sqlite3_reset(query);
    while (store_next(store, query, &ok, error)) {
        cJSON *record = record_read(query, "measurement");
        ok = visit(record, context, error);
        cJSON_Delete(record);
    }
    return ok;
}

static bool visit_query(const struct selection *selection, const char *sql, record_visitor *const *passes,
                        void *context, struct error *error)
{
    cJSON *object = values_to_json(&selection->shape);
    char *shape = cJSON_PrintUnformatted(object);
    struct store *store =
        shape || FAIL_MEMORY(error) ? store_open(selection->db_path, STORE_READ, error) : NULL;
    sqlite3_stmt *query = store ? store_prepare(store, sql,
                                                TEXTS(selection->workload ? selection->workload : "",
                                                      selection->variant ? selection->variant : "",
                                                      selection->device ? selection->device : "", shape,
                                                      selection->backend ? selection->backend : ""),
                                                error)
                                : NULL;
    bool ok = query && store_execute(store, "BEGIN", error);
    for (; ok && *passes; passes++)
        ok = visit_rows(store, query, *passes, context, error);
    sqlite3_finalize(query);
    store_close(store);
    free(shape);
    cJSON_Delete(object);
    return ok;
}

bool selection_visit(const struct selection *selection, record_visitor *const *passes, void *context,
                     struct error *error)
{
    return visit_query(selection, "SELECT * FROM measurements WHERE " MATCHES " ORDER BY id", passes, context,
                       error);
}

static bool collect(cJSON *record, void *records, struct error *error)
{
    return cJSON_AddItemToArray(records, cJSON_Duplicate(record, true)) || FAIL_MEMORY(error);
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
    cJSON *records = cJSON_CreateArray();
    if (visit_query(selection, sql, (record_visitor *[]){collect, NULL}, records, error))
        return records;
    cJSON_Delete(records);
    return NULL;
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
