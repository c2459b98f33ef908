#include "harness/store/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/plan/source.h"
#include "harness/store/records.h"
#include "harness/store/series.h"

struct catalog {
    struct variant_list variants;
    struct digest hashes[VARIANTS_MAX];
};

static int count_dimensions(const struct workload *workload)
{
    int count = 0;
    while (workload->dimensions[count].name)
        count++;
    return count;
}

/* False for a shape that this build does not understand. A user's has no sizes to assume. */
static bool read_shape(const struct workload *workload, const cJSON *object, struct values *shape)
{
    struct error ignored;
    if (workload->steps && cJSON_GetArraySize(object) != count_dimensions(workload))
        return false;
    return workload_read_shape(workload, object, shape, &ignored);
}

/* False for a record whose shape this build does not understand. */
static bool read_result(const struct workload *workload, const struct catalog *catalog, const cJSON *record,
                        struct result *result)
{
    struct footprint footprint = {0};
    struct error ignored;
    *result = (struct result){.record = record,
                              .name = json_text(record, "variant"),
                              .median_ms = json_number(record, "median_ms"),
                              .is_stale = true};
    if (!read_shape(workload, json_member(record, "shape"), &result->shape) ||
        !workload->measure(&result->shape, &footprint, &ignored))
        return false;
    result->rate = footprint.items / result->median_ms * 1e3;
    text_copy(result->device, sizeof result->device, device_label(record).text);
    for (int i = 0; i < catalog->variants.count; i++)
        if (text_equal(catalog->variants.items[i]->name, result->name)) {
            result->variant = catalog->variants.items[i];
            result->is_stale = !text_equal(catalog->hashes[i].text, json_text(record, "source_hash"));
        }
    return true;
}

static int compare_shapes(const struct values *a, const struct values *b)
{
    for (int i = 0; i < a->count && i < b->count; i++) {
        int order = strcmp(a->items[i].name, b->items[i].name);
        if (order || a->items[i].number != b->items[i].number)
            return order ? order : a->items[i].number < b->items[i].number ? -1 : 1;
    }
    return a->count - b->count;
}

static int compare_groups(const struct result *a, const struct result *b)
{
    int order = strcmp(a->device, b->device);
    order = order ? order : compare_shapes(&a->shape, &b->shape);
    return order ? order : variant_name_order(a->name, b->name);
}

static int compare_results(const void *first, const void *second)
{
    const struct result *a = first, *b = second;
    int order = compare_groups(a, b);
    return order ? order : (a->median_ms > b->median_ms) - (a->median_ms < b->median_ms);
}

static bool is_later(const struct result *a, const struct result *b)
{
    return strcmp(json_text(a->record, "measured_at"), json_text(b->record, "measured_at")) > 0;
}

static void keep_one_version(struct results *results)
{
    struct result *items = results->items;
    size_t kept = 0;
    for (size_t first = 0, end; first < results->count; first = end) {
        const struct result *newest = &items[first];
        for (end = first; end < results->count && compare_groups(&items[first], &items[end]) == 0; end++)
            if (newest->is_stale && (!items[end].is_stale || is_later(&items[end], newest)))
                newest = &items[end];
        const char *hash = json_text(newest->record, "source_hash");
        size_t best = kept;
        for (size_t i = first; i < end; i++)
            if (text_equal(json_text(items[i].record, "source_hash"), hash))
                memmove(&items[kept++], &items[i], sizeof *items);
        items[best].is_best = true;
    }
    results->count = kept;
}

static bool read_results(struct results *results, const struct catalog *catalog, struct error *error)
{
    results->items = allocate((size_t)cJSON_GetArraySize(results->records), sizeof *results->items, error);
    if (!results->items)
        return false;
    const cJSON *record;
    cJSON_ArrayForEach (record, results->records)
        results->count += read_result(results->workload, catalog, record, &results->items[results->count]);
    qsort(results->items, results->count, sizeof *results->items, compare_results);
    keep_one_version(results);
    return true;
}

static const char *hash_today(const struct catalog *catalog, const char *variant)
{
    for (int i = 0; i < catalog->variants.count; i++)
        if (text_equal(catalog->variants.items[i]->name, variant))
            return catalog->hashes[i].text;
    return "";
}

static bool read_series_shape(const struct workload *workload, const cJSON *series, struct values *shape)
{
    cJSON *object = cJSON_Parse(json_text(series, "shape"));
    bool is_known = read_shape(workload, object, shape);
    cJSON_Delete(object);
    return is_known;
}

/* Adds each series' points; or with a shape, the best of each series at that. */
static bool add_records(struct store *store, struct results *results, const struct catalog *catalog,
                        const cJSON *all_series, const struct values *wanted, struct error *error)
{
    bool ok = true;
    for (const cJSON *series = all_series->child; ok && series; series = series->next) {
        struct values shape;
        cJSON *points = NULL, *best = NULL;
        if (!wanted)
            ok = (points = series_points(store, series, error)) != NULL;
        else if (read_series_shape(results->workload, series, &shape) &&
                 workload_shapes_agree(results->workload, &shape, wanted, false))
            ok = series_best(store, series, hash_today(catalog, json_text(series, "variant")), &best, error);
        cJSON_AddItemToArray(results->records, best);
        while (points && points->child)
            cJSON_AddItemToArray(results->records, cJSON_DetachItemFromArray(points, 0));
        cJSON_Delete(points);
    }
    return ok;
}

static bool load_records(struct store *store, struct results *results, const struct catalog *catalog,
                         enum results_scope scope, const struct values *shape, struct error *error)
{
    cJSON *all_series =
        series_latest(store, &(struct filter){.workload = results->workload->name}, -1, error);
    results->records = cJSON_CreateArray();
    bool ok = all_series && (results->records || FAIL_MEMORY(error)) &&
              add_records(store, results, catalog, all_series, scope == RESULTS_ALL ? NULL : shape, error);
    struct values latest;
    const cJSON *series =
        ok && scope == RESULTS_BEST_AT_MAIN_SHAPE && !results->records->child ? all_series->child : NULL;
    while (series && !read_series_shape(results->workload, series, &latest))
        series = series->next;
    ok = ok && (!series || add_records(store, results, catalog, all_series, &latest, error));
    cJSON_Delete(all_series);
    return ok;
}

static struct results *load(const char *db_path, enum store_access access, const struct workload *workload,
                            enum results_scope scope, const struct values *shape, struct error *error)
{
    struct catalog catalog = {.variants = variants_of(workload)};
    for (int i = 0; i < catalog.variants.count; i++)
        catalog.hashes[i] = variant_hash(catalog.variants.items[i]);
    struct store *store = store_open(db_path, access, error);
    struct results *results = store ? allocate(1, sizeof *results, error) : NULL;
    if (results)
        results->workload = workload;
    bool ok = results && load_records(store, results, &catalog, scope, shape, error) &&
              read_results(results, &catalog, error);
    store_close(store);
    if (ok)
        return results;
    results_destroy(results);
    return NULL;
}

struct results *results_load_scope(const char *db_path, const struct workload *workload,
                                   enum results_scope scope, const struct values *shape, struct error *error)
{
    return load(db_path, STORE_READ, workload, scope, shape, error);
}

struct results *results_load(const char *db_path, const struct workload *workload, struct error *error)
{
    return load(db_path, STORE_PEEK, workload, RESULTS_ALL, NULL, error);
}

void results_destroy(struct results *results)
{
    if (results) {
        free(results->items);
        cJSON_Delete(results->records);
        logged_ladder_destroy(results->logged);
    }
    free(results);
}

struct values results_main_shape(const struct results *results)
{
    struct values shape = {0};
    struct error impossible;
    workload_complete_shape(results->workload, &shape, &shape, &impossible);
    const struct result *latest = NULL;
    for (size_t i = 0; i < results->count; i++) {
        if (workload_shapes_agree(results->workload, &results->items[i].shape, &shape, false))
            return shape;
        if (!latest || is_later(&results->items[i], latest))
            latest = &results->items[i];
    }
    return latest ? latest->shape : shape;
}

size_t results_device_end(const struct results *results, size_t first)
{
    size_t end = first;
    while (end < results->count && text_equal(results->items[end].device, results->items[first].device))
        end++;
    return end;
}

static int compare_rungs(const void *first, const void *second)
{
    const struct result *const *a = first, *const *b = second;
    const struct variant *const *step =
        (*a)->variant && (*b)->variant ? (*a)->variant->workload->steps : NULL;
    while (step && *step != (*a)->variant && *step != (*b)->variant)
        step++;
    return step ? (*step == (*b)->variant) - (*step == (*a)->variant)
                : variant_name_order((*a)->name, (*b)->name);
}

struct ladder results_ladder(const struct results *results, const char *device, const struct values *shape)
{
    struct ladder ladder = {0};
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = &results->items[i];
        if (!result->is_best || !text_equal(result->device, device) ||
            !workload_shapes_agree(results->workload, &result->shape, shape, false))
            continue;
        int rung = 0;
        while (rung < ladder.count && !text_equal(ladder.rungs[rung]->name, result->name))
            rung++;
        const struct result *rival = rung < ladder.count ? ladder.rungs[rung] : NULL;
        if (!rival && rung < VARIANTS_MAX)
            ladder.rungs[ladder.count++] = result;
        else if (rival &&
                 (rival->is_stale == result->is_stale ? result->rate > rival->rate : rival->is_stale))
            ladder.rungs[rung] = result;
    }
    qsort(ladder.rungs, (size_t)ladder.count, sizeof ladder.rungs[0], compare_rungs);
    return ladder;
}

const struct result *ladder_find(const struct ladder *ladder, const char *name)
{
    for (int i = 0; i < ladder->count; i++)
        if (text_equal(ladder->rungs[i]->name, name))
            return ladder->rungs[i];
    return NULL;
}
