#include "harness/store/records.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "harness/base/date.h"

const struct record_kind record_kinds[] = {{"run", "runs"},
                                           {"source_file", "source_files"},
                                           {"source", "sources"},
                                           {"measurement", "measurements"},
                                           {0}};

enum { COLUMNS_MAX = 96 };

struct record_writer {
    struct store *store;
    sqlite3_stmt *layout; /* never run: it gives the columns' names and types */
    sqlite3_stmt *insert; /* parameter n is column n; column 0 is the log's own id */
};

static bool prepare_writer(struct record_writer *writer, const char *table, struct error *error)
{
    char sql[128 + 8 * COLUMNS_MAX];
    text_format(sql, sizeof sql, "SELECT * FROM %s", table);
    writer->layout = store_prepare(writer->store, sql, NULL, error);
    if (!writer->layout)
        return false;
    text_format(sql, sizeof sql, "INSERT INTO %s VALUES (NULL", table);
    for (int i = 1; i < sqlite3_column_count(writer->layout); i++)
        text_append(sql, sizeof sql, ", ?%d", i);
    text_append(sql, sizeof sql, ") ON CONFLICT (uid) DO NOTHING");
    writer->insert = store_prepare(writer->store, sql, NULL, error);
    return writer->insert != NULL;
}

struct record_writer *record_writer_create(struct store *store, const char *kind, struct error *error)
{
    const struct record_kind *known = record_kinds;
    while (known->name && !text_equal(known->name, kind))
        known++;
    if (!known->name) {
        FAIL(error, ERROR_INPUT, "the log holds no records of kind \"%s\"", kind);
        return NULL;
    }
    struct record_writer *writer = allocate(1, sizeof *writer, error);
    if (!writer)
        return NULL;
    writer->store = store;
    if (prepare_writer(writer, known->table, error))
        return writer;
    record_writer_destroy(writer);
    return NULL;
}

void record_writer_destroy(struct record_writer *writer)
{
    if (writer) {
        sqlite3_finalize(writer->layout);
        sqlite3_finalize(writer->insert);
    }
    free(writer);
}

static int find_column(const struct record_writer *writer, const char *name)
{
    for (int i = 1; i < sqlite3_column_count(writer->layout); i++)
        if (text_equal(sqlite3_column_name(writer->layout, i), name))
            return i;
    return 0;
}

static bool bind_json(sqlite3_stmt *insert, int column, const cJSON *item, struct error *error)
{
    char *text = cJSON_PrintUnformatted(item);
    return (text && sqlite3_bind_text(insert, column, text, -1, free) == SQLITE_OK) || FAIL_MEMORY(error);
}

static bool bind_member(struct record_writer *writer, int column, const cJSON *member, struct error *error)
{
    const char *type = sqlite3_column_decltype(writer->layout, column);
    int64_t integer;
    if (cJSON_IsNull(member))
        return true;
    if (text_equal(type, "JSON_TEXT"))
        return bind_json(writer->insert, column, member, error);
    if (text_equal(type, "TEXT") && cJSON_IsString(member))
        sqlite3_bind_text(writer->insert, column, member->valuestring, -1, SQLITE_STATIC);
    else if (text_equal(type, "REAL") && cJSON_IsNumber(member) && isfinite(member->valuedouble))
        sqlite3_bind_double(writer->insert, column, member->valuedouble);
    else if (text_equal(type, "INTEGER") && json_to_integer(member, &integer))
        sqlite3_bind_int64(writer->insert, column, integer);
    else if (text_equal(type, "BOOLEAN") && cJSON_IsBool(member))
        sqlite3_bind_int(writer->insert, column, cJSON_IsTrue(member));
    else
        return FAIL(error, ERROR_INPUT, "\"%s\" must be of type %s", member->string, type);
    return true;
}

static bool bind_record(struct record_writer *writer, const cJSON *record, struct error *error)
{
    int extra_column = find_column(writer, "extra");
    cJSON *extra = cJSON_CreateObject();
    bool ok = extra || FAIL_MEMORY(error);
    for (const cJSON *member = record->child; ok && member; member = member->next) {
        int column = find_column(writer, member->string);
        if (column && column != extra_column)
            ok = bind_member(writer, column, member, error);
        else if (!text_equal(member->string, "kind"))
            json_set(extra, member->string, cJSON_Duplicate(member, true));
    }
    ok = ok && (!extra->child || bind_json(writer->insert, extra_column, extra, error));
    cJSON_Delete(extra);
    return ok;
}

bool record_write(struct record_writer *writer, const cJSON *record, bool *is_new, struct error *error)
{
    bool ok = bind_record(writer, record, error) &&
              (sqlite3_step(writer->insert) == SQLITE_DONE || store_fail(writer->store, error));
    if (is_new)
        *is_new = ok && sqlite3_changes(writer->store->db) > 0;
    sqlite3_reset(writer->insert);
    sqlite3_clear_bindings(writer->insert);
    return ok;
}

bool record_add(struct store *store, const char *kind, const cJSON *record, struct error *error)
{
    struct record_writer *writer = record_writer_create(store, kind, error);
    bool ok = writer && record_write(writer, record, NULL, error);
    record_writer_destroy(writer);
    return ok;
}

static cJSON *read_column(sqlite3_stmt *row, int column)
{
    const char *type = sqlite3_column_decltype(row, column);
    if (text_equal(type, "BOOLEAN"))
        return cJSON_CreateBool(sqlite3_column_int(row, column));
    if (sqlite3_column_type(row, column) != SQLITE_TEXT)
        return cJSON_CreateNumber(sqlite3_column_double(row, column));
    const char *text = (const char *)sqlite3_column_text(row, column);
    cJSON *parsed = text_equal(type, "JSON_TEXT") ? cJSON_Parse(text) : NULL;
    return parsed ? parsed : cJSON_CreateString(text);
}

cJSON *record_read(sqlite3_stmt *row, const char *kind)
{
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "kind", kind);
    for (int column = 0; column < sqlite3_column_count(row); column++) {
        const char *name = sqlite3_column_name(row, column);
        if (sqlite3_column_type(row, column) == SQLITE_NULL || text_equal(name, "id"))
            continue;
        cJSON *item = read_column(row, column);
        if (!text_equal(name, "extra") || !cJSON_IsObject(item)) {
            json_set(record, name, item);
            continue;
        }
        for (const cJSON *member = item->child; member; member = member->next)
            json_set(record, member->string, cJSON_Duplicate(member, true));
        cJSON_Delete(item);
    }
    return record;
}

cJSON *records_take(struct store *store, const char *kind, sqlite3_stmt *query, struct error *error)
{
    cJSON *records = cJSON_CreateArray();
    bool ok = query != NULL;
    while (store_next(store, query, &ok, error))
        ok = cJSON_AddItemToArray(records, record_read(query, kind)) || FAIL_MEMORY(error);
    sqlite3_reset(query);
    if (ok)
        return records;
    cJSON_Delete(records);
    return NULL;
}

cJSON *records_collect(struct store *store, const char *kind, sqlite3_stmt *query, struct error *error)
{
    cJSON *records = records_take(store, kind, query, error);
    sqlite3_finalize(query);
    return records;
}

bool records_visit(struct store *store, const char *kind, sqlite3_stmt *query, record_visitor *visit,
                   void *context, struct error *error)
{
    bool ok = query != NULL;
    sqlite3_reset(query);
    while (store_next(store, query, &ok, error)) {
        cJSON *record = record_read(query, kind);
        ok = visit(record, context, error);
        cJSON_Delete(record);
    }
    return ok;
}

bool record_print(cJSON *record, void *stream, struct error *error)
{
    return json_print_line(stream, record, error);
}

cJSON *records_query(struct store *store, const char *kind, const char *sql, const char *const *texts,
                     struct error *error)
{
    return records_collect(store, kind, store_prepare(store, sql, texts, error), error);
}

cJSON *measurement_read(struct store *store, int64_t id, enum measurement_part part, struct error *error)
{
#define BY_ID(columns) "SELECT " columns " FROM measurements WHERE id = ?1"
    static const char *const sql[] = {
        BY_ID("*"),
        BY_ID("workload, variant, device, backend, shape, params, pattern, status, source_hash, uid"),
        BY_ID("samples_ms, resident_samples_ms")};
    sqlite3_stmt *query = store_keep(store, sql[part], error);
    bool ok = query && sqlite3_bind_int64(query, 1, id) == SQLITE_OK;
    cJSON *record = store_next(store, query, &ok, error) ? record_read(query, "measurement") : NULL;
    sqlite3_reset(query);
    if (ok && !record)
        FAIL(error, ERROR_SYSTEM, "a measurement was deleted from %s while it was read; run again",
             store->path);
    return record;
}

cJSON *record_excerpt(const cJSON *record, const char *kind, const char *const *keys)
{
    cJSON *excerpt = cJSON_CreateObject();
    cJSON_AddStringToObject(excerpt, "kind", kind);
    for (; *keys; keys++)
        json_set(excerpt, *keys, cJSON_Duplicate(json_member(record, *keys), true));
    return excerpt;
}

struct timestamp timestamp_now(void)
{
    struct timespec now;
    struct timestamp stamp;
    clock_gettime(CLOCK_REALTIME, &now);
    text_format(stamp.text, sizeof stamp.text, "%s.%03ldZ", date_text(now.tv_sec).text,
                now.tv_nsec / 1000000);
    return stamp;
}

struct device_label device_label(const cJSON *record)
{
    struct device_label label;
    text_format(label.text, sizeof label.text, "%s%s", json_text(record, "device"),
                text_equal(json_text(record, "backend"), "opencl") ? " (OpenCL)" : "");
    text_flatten(label.text);
    return label;
}
