#include "harness/store/ladders.h"

#include <stdlib.h>

#include "harness/base/text.h"
#include "harness/store/records.h"
#include "harness/store/series.h"

#define OF_WORKLOAD "(SELECT id FROM index_series WHERE workload = ?1)"

/* An array of one run, or of none. */
static cJSON *find_latest_run(struct store *store, const char *workload, struct error *error)
{
    return records_query(
        store, "run",
        "SELECT * FROM runs WHERE uid IN (SELECT run FROM index_batches WHERE series IN " OF_WORKLOAD ")"
        "  AND json_valid(experiment) AND json_extract(experiment, '$.file') IS NOT NULL ORDER BY started_at "
        "DESC, id DESC LIMIT 1",
        TEXTS(workload), error);
}

/* Each variant's "name", latest "source_hash" and most varied whole "parameter", in the order first measured.
 */
static cJSON *find_measured(struct store *store, const char *workload, struct error *error)
{
#define OF_VARIANT "series IN (SELECT id FROM index_series WHERE workload = ?1 AND variant = s.variant)"
    return records_query(
        store, "step",
        "SELECT variant AS name,"
        "  (SELECT source_hash FROM index_batches WHERE " OF_VARIANT
        " ORDER BY measured_at DESC, id DESC) AS source_hash,"
        "  (SELECT key FROM (SELECT params FROM index_points WHERE " OF_VARIANT
        " LIMIT 10000), json_each(params)"
        "    WHERE type = 'integer' GROUP BY key ORDER BY count(DISTINCT value) DESC, min(id)) AS parameter"
        " FROM index_series s WHERE workload = ?1 AND last_ok_at IS NOT NULL GROUP BY variant ORDER BY "
        "min(id)",
        TEXTS(workload), error);
}

static bool read_shape(const cJSON *series, struct values *shape)
{
    cJSON *object = cJSON_Parse(json_text(series, "shape"));
    bool ok = values_from_json(shape, object);
    cJSON_Delete(object);
    return ok;
}

/* Each "shape" of the series' variant, with the number of "variants" that have it. */
static cJSON *find_shapes(struct store *store, const cJSON *series, struct error *error)
{
    return records_query(
        store, "shape",
        "SELECT shape, count(DISTINCT variant) AS variants FROM index_series WHERE workload = ?1"
        "  AND last_ok_at IS NOT NULL GROUP BY shape HAVING max(variant = ?2)",
        TEXTS(json_text(series, "workload"), json_text(series, "variant")), error);
}

static double count_items(const struct workload *workload, const struct values *shape)
{
    struct footprint footprint = {0};
    struct error impossible;
    workload->measure(shape, &footprint, &impossible);
    return footprint.items;
}

/* Curves go along the first dimension that varies. If each of its values has one shape, the others are linked
 * to it. */
static void choose_length(struct workload *workload, const struct values *shapes, size_t count)
{
    int varied_count = 0;
    for (const struct dimension *dimension = workload->dimensions; dimension->name; dimension++) {
        bool varies = false;
        for (size_t i = 1; i < count; i++)
            varies |= values_get(&shapes[i], dimension->name) != values_get(shapes, dimension->name);
        if (varies && varied_count++ == 0)
            workload->length = dimension->name;
    }
    workload->has_linked_sizes = varied_count > 1;
    for (size_t i = 0; workload->has_linked_sizes && i < count; i++)
        for (size_t j = 0; j < i; j++)
            workload->has_linked_sizes &=
                values_get(&shapes[i], workload->length) != values_get(&shapes[j], workload->length);
}

static bool has_sizes(const struct values *shape, const struct values *sizes)
{
    bool ok = true;
    for (int i = 0; ok && i < sizes->count; i++)
        ok = values_get_or(shape, sizes->items[i].name, -1) == sizes->items[i].number;
    return ok;
}

static bool define_workload(struct store *store, const cJSON *latest, const struct values *wanted,
                            struct user_workload *user, struct error *error)
{
    struct values shape = {0};
    read_shape(latest, &shape);
    user_workload_define(user, json_text(latest, "workload"), &shape);
    cJSON *rows = find_shapes(store, latest, error), *row;
    struct values *shapes =
        rows ? allocate((size_t)cJSON_GetArraySize(rows) + 1, sizeof *shapes, error) : NULL;
    size_t count = 0;
    double most = 0;
    cJSON_ArrayForEach (row, rows) {
        if (!shapes || !read_shape(row, &shapes[count]) || !values_have_same_names(&shapes[count], &shape))
            continue;
        double variants = has_sizes(&shapes[count], wanted) ? json_number(row, "variants") : -1;
        if (variants > most || (variants == most && count_items(&user->workload, &shapes[count]) >
                                                        count_items(&user->workload, &shape))) {
            most = variants;
            shape = shapes[count];
        }
        count++;
    }
    user_workload_define(user, json_text(latest, "workload"), &shape);
    bool ok = shapes != NULL;
    if (ok)
        choose_length(&user->workload, shapes, count);
    free(shapes);
    cJSON_Delete(rows);
    return ok;
}

static void add_variant(struct logged_ladder *ladder, const cJSON *step)
{
    int v = 0;
    while (ladder->user.steps[v] && !text_equal(ladder->user.steps[v]->name, json_text(step, "name")))
        v++;
    if (v == VARIANTS_MAX)
        return;
    struct variant *variant = &ladder->variants[v];
    if (!ladder->user.steps[v]) {
        *variant = (struct variant){.workload = &ladder->user.workload, .file = "", .source_hash = ""};
        step_label(variant, step);
        ladder->user.steps[v] = variant;
    }
    variant->source_hash = json_text(step, "source_hash");
    struct logged_parameter *varied = &ladder->parameters[v];
    *varied = (struct logged_parameter){{.name = json_text(step, "parameter"), .default_value = -1},
                                        {&varied->parameter}};
    variant->parameters = varied->parameter.name[0] ? varied->list : NULL;
}

/* The series that names the workload, or NULL. */
static const cJSON *choose_series(const cJSON *all_series, const struct filter *filter, struct error *error)
{
    const cJSON *chosen = NULL, *series;
    cJSON_ArrayForEach (series, all_series) {
        const char *name = json_text(series, "workload");
        if (!filter->workload && text_equal(name, workload_find(NULL, error)->name))
            return NULL;
        if (!chosen && !workload_is_built_in(name))
            chosen = series;
    }
    return chosen;
}

static bool fill(struct store *store, const cJSON *latest, const struct values *wanted,
                 struct logged_ladder *ladder, struct error *error)
{
    const char *name = json_text(latest, "workload");
    ladder->run = find_latest_run(store, name, error);
    ladder->measured = ladder->run ? find_measured(store, name, error) : NULL;
    if (!ladder->measured || !define_workload(store, latest, wanted, &ladder->user, error))
        return false;
    const cJSON *step;
    cJSON_ArrayForEach (step, json_member(json_member(ladder->run->child, "experiment"), "steps"))
        add_variant(ladder, step);
    cJSON_ArrayForEach (step, ladder->measured)
        add_variant(ladder, step);
    return true;
}

bool logged_ladder_load(struct store *store, const struct filter *filter, struct logged_ladder **ladder,
                        struct error *error)
{
    *ladder = NULL;
    if (filter->workload && workload_is_built_in(filter->workload))
        return true;
    cJSON *all_series = series_latest(store, filter, -1, error);
    if (all_series && !all_series->child && filter->workload) { /* it is known, though nothing matches */
        cJSON_Delete(all_series);
        all_series = series_latest(store, &(struct filter){.workload = filter->workload}, 1, error);
    }
    const cJSON *latest = choose_series(all_series, filter, error);
    *ladder = latest ? allocate(1, sizeof **ladder, error) : NULL;
    bool ok = all_series && (!latest || (*ladder && fill(store, latest, &filter->shape, *ladder, error)));
    cJSON_Delete(all_series);
    return ok;
}

void logged_ladder_destroy(struct logged_ladder *ladder)
{
    if (ladder) {
        cJSON_Delete(ladder->run);
        cJSON_Delete(ladder->measured);
    }
    free(ladder);
}

bool logged_ladder_file(const char *db_path, const char *workload, struct path *file, struct error *error)
{
    struct store *store = store_open(db_path, STORE_READ, error);
    cJSON *runs = store ? find_latest_run(store, workload, error) : NULL;
    bool ok = runs != NULL;
    const cJSON *run = ok ? runs->child : NULL;
    *file = path_join(json_text(run, "directory"), json_text(json_member(run, "experiment"), "file"));
    cJSON_Delete(runs);
    store_close(store);
    return ok;
}
