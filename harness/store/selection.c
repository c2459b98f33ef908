#include "harness/store/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/random.h"
#include "harness/base/text.h"
#include "harness/store/series.h"

static const struct {
    const char *name;
    const char *search;    /* the values that ?1 may mean */
    const char *condition; /* on a batch `b` */
} KINDS[SELECT_COUNT] = {
    {"run", NULL, "b.run = :value"},
    {"tag", "SELECT tag FROM runs WHERE tag = ?1 LIMIT 1",
     "b.run IN (SELECT uid FROM runs WHERE tag = :value)"},
    {"commit", /* without a "+", its edits count only if the commit itself was never measured */
     "SELECT git_commit || iif(?1 LIKE '%+' OR min(git_dirty), '+', '') FROM index_batches"
     " WHERE git_commit BETWEEN rtrim(?1, '+') AND rtrim(?1, '+') || iif(length(?1) < 4, '', '~') AND "
     "git_commit != ''"
     " GROUP BY git_commit HAVING ?1 NOT LIKE '%+' OR max(git_dirty)",
     "b.git_commit = rtrim(:value, '+') AND b.git_dirty = (:value LIKE '%+')"},
    {"variant",
     "SELECT variant FROM index_series WHERE variant = ?1 AND EXISTS (SELECT 1 FROM index_batches WHERE "
     "series = index_series.id) LIMIT 1",
     "b.series IN (SELECT id FROM index_series WHERE variant = :value)"},
};

static bool search(struct store *store, enum selection_kind kind, const char *name, char value[UID_BYTES],
                   struct error *error)
{
    if (kind == SELECT_RUN)
        return runs_resolve(store, name, value, error);
    sqlite3_stmt *query = store_prepare(store, KINDS[kind].search, TEXTS(name), error);
    bool ok = query != NULL;
    while (store_next(store, query, &ok, error)) {
        if (value[0])
            ok = FAIL(error, ERROR_INPUT, "several commits begin with %s; give more of it", name);
        text_copy(value, UID_BYTES, store_text(query, 0));
    }
    sqlite3_finalize(query);
    return ok;
}

static void set_label(struct selection *selection)
{
    bool is_id = selection->kind == SELECT_RUN || selection->kind == SELECT_COMMIT;
    bool is_edited = selection->kind == SELECT_COMMIT && text_ends_with(selection->value, "+") &&
                     strlen(selection->value) > 8;
    text_format(selection->label, sizeof selection->label, "%s %s%s", KINDS[selection->kind].name,
                is_id ? short_uid(selection->value).text : selection->value, is_edited ? "+" : "");
    text_flatten(selection->label);
}

bool selection_find(struct store *store, const char *name, struct selection *selection, struct error *error)
{
    enum selection_kind first = 0, end = SELECT_COUNT;
    const char *bare = name;
    for (enum selection_kind kind = 0; kind < SELECT_COUNT; kind++)
        if (text_starts_with(name, KINDS[kind].name) && name[strlen(KINDS[kind].name)] == ':') {
            bare = name + strlen(KINDS[kind].name) + 1;
            first = kind;
            end = kind + 1;
        }
    *selection = (struct selection){0};
    for (enum selection_kind kind = first; kind < end; kind++) {
        struct selection found = {.kind = kind};
        if (!search(store, kind, bare, found.value, error))
            return false;
        if (found.value[0] && selection->value[0])
            return FAIL(error, ERROR_INPUT, "%s is both a %s and a %s; write %s:%s or %s:%s", name,
                        KINDS[selection->kind].name, KINDS[kind].name, KINDS[selection->kind].name, name,
                        KINDS[kind].name, name);
        if (found.value[0])
            *selection = found;
    }
    set_label(selection);
    return selection->value[0] || FAIL(error, ERROR_INPUT,
                                       "the log has no run, tag, commit or variant \"%s\"; see `harness "
                                       "history`, or measure two variants with --live",
                                       name);
}

static uint64_t hash_text(uint64_t hash, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)text[i]) * 0x100000001B3u; /* FNV-1a */
    return random_at(hash, length);
}

/* A sum over the members of a flat JSON object, each taken up to one of `ends`. */
static uint64_t hash_members(const char *object, const char *ends)
{
    uint64_t sum = 0;
    for (const char *at = object; *at; at += 1 + strcspn(at + 1, ","))
        sum += hash_text(1, at + 1, strcspn(at + 1, ends));
    return sum;
}

struct loader {
    struct batch_reader reader;
    sqlite3_stmt *series, *params;
    struct selected_points *points;
    size_t *places;     /* by point id: 1 + its index in `points` */
    size_t first_place; /* of the setting that is being read */
    uint64_t setting_key;
};

static struct selected_point *add_point(struct loader *loader, const struct logged_time *time,
                                        struct error *error)
{
    struct selected_points *points = loader->points;
    sqlite3_reset(loader->params);
    sqlite3_bind_int64(loader->params, 1, time->point);
    bool ok = grow(&points->items, points->count, sizeof *points->items, error);
    const char *params =
        store_next(loader->reader.store, loader->params, &ok, error) ? store_text(loader->params, 0) : "";
    if (!ok)
        return NULL;
    struct selected_point *point = &points->items[points->count++];
    *point = (struct selected_point){.setting_key = loader->setting_key,
                                     .params_key = hash_members(params, ",}"),
                                     .names_key = hash_members(params, ":}"),
                                     .measurement = time->measurement,
                                     .has_samples = time->sample_count > 0};
    loader->places[time->point] = points->count;
    return point;
}

static bool read_batch(struct loader *loader, int64_t batch, struct error *error)
{
    struct logged_time time;
    bool ok = true;
    batch_reader_seek(&loader->reader, batch);
    while (batch_reader_next(&loader->reader, &time, &ok, error)) {
        size_t place = loader->places[time.point];
        bool is_latest = place <= loader->first_place;
        struct selected_point *point =
            is_latest ? add_point(loader, &time, error) : &loader->points->items[place - 1];
        if (!point)
            return false;
        if (!isnan(time.median_ms) && (is_latest || point->estimate.count > 0))
            estimate_add(&point->estimate, time.median_ms, time.low_ms, time.high_ms, time.sample_count);
    }
    return ok;
}

static uint64_t hash_column(uint64_t hash, sqlite3_stmt *row, int column)
{
    const char *text = store_text(row, column);
    return hash_text(hash, text, strlen(text));
}

/* 0 for a series that the filter leaves out. */
static uint64_t hash_series(struct loader *loader, int64_t series, bool *ok, struct error *error)
{
    sqlite3_reset(loader->series);
    query_bind_integer(loader->series, ":series", series);
    if (!store_next(loader->reader.store, loader->series, ok, error))
        return 0;
    uint64_t hash = hash_members(store_text(loader->series, 0), ",}");
    for (int column = 1; column < sqlite3_column_count(loader->series); column++)
        hash = hash_column(hash, loader->series, column);
    return hash | 1;
}

enum { COLUMN_BATCH, COLUMN_SERIES, COLUMN_PATTERN, COLUMN_SOURCE_HASH };

static bool read_batches(struct loader *loader, sqlite3_stmt *batches, struct error *error)
{
    bool ok = true;
    int64_t series = 0;
    uint64_t series_key = 0, latest_sources = 0;
    while (store_next(loader->reader.store, batches, &ok, error)) {
        if (series != sqlite3_column_int64(batches, COLUMN_SERIES)) {
            series = sqlite3_column_int64(batches, COLUMN_SERIES);
            series_key = hash_series(loader, series, &ok, error);
        }
        if (!series_key)
            continue;
        uint64_t key = hash_column(series_key, batches, COLUMN_PATTERN),
                 sources = hash_column(1, batches, COLUMN_SOURCE_HASH);
        if (key != loader->setting_key) {
            loader->setting_key = key;
            loader->first_place = loader->points->count;
            latest_sources = sources;
        }
        if (sources == latest_sources)
            ok = read_batch(loader, sqlite3_column_int64(batches, COLUMN_BATCH), error);
    }
    return ok;
}

static int compare_keys(const void *first, const void *second)
{
    const struct selected_point *a = first, *b = second;
    if (a->setting_key != b->setting_key)
        return a->setting_key < b->setting_key ? -1 : 1;
    return (a->params_key > b->params_key) - (a->params_key < b->params_key);
}

bool selection_load(struct store *store, const struct selection *selection, const struct filter *filter,
                    bool is_resident, struct selected_points *points, struct error *error)
{
    static const char series_sql[] = "SELECT shape, workload, device, backend, iif(:is_selected, '', variant)"
                                     " FROM index_series s WHERE id = :series AND" SERIES_MATCHES;
    char sql[512];
    text_format(sql, sizeof sql,
                "SELECT id, series, pattern, source_hash FROM index_batches b WHERE %s"
                " ORDER BY series, pattern, measured_at DESC, id DESC",
                KINDS[selection->kind].condition);
    *points = (struct selected_points){0};
    struct loader loader = {.points = points, .series = filter_prepare(store, filter, series_sql, error)};
    sqlite3_stmt *batches = store_prepare(store, sql, NULL, error);
    query_bind_integer(loader.series, ":is_selected", selection->kind == SELECT_VARIANT);
    query_bind_text(batches, ":value", selection->value);
    if (batches && loader.series && batch_reader_open(&loader.reader, store, is_resident, error))
        loader.params = store_prepare(store, "SELECT params FROM index_points WHERE id = ?1", NULL, error);
    loader.places =
        loader.params ? allocate((size_t)loader.reader.point_limit, sizeof *loader.places, error) : NULL;
    bool ok = loader.places && read_batches(&loader, batches, error);
    if (ok && points->count > 0)
        qsort(points->items, points->count, sizeof *points->items, compare_keys);
    free(loader.places);
    sqlite3_finalize(loader.series);
    sqlite3_finalize(loader.params);
    sqlite3_finalize(batches);
    batch_reader_close(&loader.reader);
    return ok;
}
