#include "harness/run/live_runs.h"

#include <stdlib.h>

#include "harness/base/leftovers.h"
#include "harness/base/text.h"
#include "harness/plan/edits.h"
#include "harness/run/logged_sources.h"
#include "harness/spec/steps.h"
#include "harness/store/latest.h"
#include "harness/store/run_search.h"
#include "harness/store/status.h"

/* Each setting is a list of values, of which the record must have one. */
static bool has_params(const cJSON *record, const cJSON *params)
{
    const cJSON *setting, *value;
    cJSON_ArrayForEach (setting, params) {
        cJSON_ArrayForEach (value, setting)
            if (cJSON_Compare(value, json_member(json_member(record, "params"), setting->string), true))
                break;
        if (!value && setting->child)
            return false;
    }
    return true;
}

/* The fastest of each group. */
static cJSON *load_fastest(struct store *store, const struct filter *filter, const cJSON *params,
                           struct error *error)
{
    cJSON *records = measurements_latest(store, filter, error),
          *fastest = records ? cJSON_CreateArray() : NULL;
    const cJSON *best = NULL, *record;
    cJSON_ArrayForEach (record, records) {
        if (status_of(record) == STATUS_OK && has_params(record, params) &&
            !(json_number(best, "median_ms") <= json_number(record, "median_ms")))
            best = record;
        if (best && !(record->next && records_share_group(record, record->next))) {
            cJSON_AddItemToArray(fastest, cJSON_Duplicate(best, true));
            best = NULL;
        }
    }
    cJSON_Delete(records);
    return fastest;
}

static void warn_of_data(const struct spec *spec, const cJSON *run, const char *variant)
{
    cJSON *now = cJSON_CreateObject();
    origin_describe(&spec->variant, now);
    const cJSON *then = run_spec(run, variant);
    if (then && !records_agree_on(then, run_spec(now, spec->variant.name), "data"))
        fprintf(stderr, "warning: the data files of run %s have changed since; today's are used\n",
                short_uid(json_text(run, "uid")).text);
    cJSON_Delete(now);
}

static bool restore_spec(struct live_runs *live, struct store *store, const cJSON *run,
                         struct logged_version *version, struct error *error)
{
    if (!live->folder[0] && !leftover_make_folder(live->folder, error))
        return false;
    struct path path;
    cJSON *rows = cJSON_CreateArray();
    cJSON_AddItemToArray(rows, cJSON_Duplicate(version->record, true));
    bool ok = rows && logged_sources_write(
                          store, run, rows,
                          path_join(live->folder, text_count((int64_t)live->version_count).text).text, NULL,
                          &path, error);
    cJSON_Delete(rows);
    version->spec = ok ? spec_load(path.text, error) : NULL;
    if (!version->spec || !spec_read_files(version->spec, error))
        return false;
    warn_of_data(version->spec, run, json_text(version->record, "variant"));
    version->spec->variant.name = json_text(version->record, "variant");
    return text_equal(version->spec->sources_hash.text, json_text(version->record, "source_hash")) ||
           FAIL(error, ERROR_INPUT,
                "%s names a file by its absolute path, or has headers that the log does not keep; compare "
                "the logged times",
                version->spec->variant.name);
}

static bool restore_point(struct live_runs *live, struct store *store, const cJSON *run, const cJSON *record,
                          struct point *point, struct error *error)
{
    size_t v = 0;
    while (v < live->version_count && !(records_agree_on(live->versions[v].record, record, "run") &&
                                        records_agree_on(live->versions[v].record, record, "source_hash") &&
                                        records_agree_on(live->versions[v].record, record, "variant")))
        v++;
    bool is_new = v == live->version_count;
    if (is_new && !grow(&live->versions, v, sizeof *live->versions, error))
        return false;
    live->version_count += is_new;
    struct logged_version *version = &live->versions[v];
    version->record = record;
    if (!workload_is_built_in(json_text(record, "workload")))
        return (!is_new || restore_spec(live, store, run, version, error)) &&
               step_point(version->spec, record, point, error);
    version->files = is_new ? logged_sources_load(store, record, error) : version->files;
    bool ok = version->files && point_from_json(point, record, error) &&
              edits_check_logged(point->variant, version->files, error);
    point->edits = version->files;
    return ok;
}

static bool has_one_variant(const cJSON *records)
{
    return records->child && records_agree_on(records->child, records->child->prev, "variant") &&
           records_agree_on(records->child, records->child->prev, "workload");
}

static bool add_pair(struct live_runs *live, struct store *store, const cJSON *a, const cJSON *b,
                     struct live_request *request, struct error *error)
{
    struct live_pair pair = {.logged = {a, b}};
    for (int i = 0; i < 2; i++)
        if (!restore_point(live, store, live->runs[i], pair.logged[i], &pair.points[i], error)) {
            error_prefix(error, "run %s", short_uid(json_text(live->runs[i], "uid")).text);
            return false;
        }
    pair.points[1].seed = pair.points[0].seed;
    return live_add(request, &pair, error);
}

bool live_runs_pair(struct live_runs *live, struct store *store, const char *const uids[2],
                    struct filter filter, const cJSON *params, struct live_request *request,
                    struct error *error)
{
    for (int i = 0; i < 2; i++) {
        filter.run = uids[i];
        live->runs[i] = runs_find(store, uids[i], error);
        live->records[i] = live->runs[i] ? load_fastest(store, &filter, params, error) : NULL;
        if (!live->records[i])
            return false;
    }
    bool takes_any_name = has_one_variant(live->records[0]) && has_one_variant(live->records[1]);
    const cJSON *a, *b;
    cJSON_ArrayForEach (a, live->records[0])
        cJSON_ArrayForEach (b, live->records[1])
            if (records_agree_on(a, b, "workload") && (takes_any_name || records_agree_on(a, b, "variant")) &&
                records_agree_on(a, b, "shape") && records_agree_on(a, b, "pattern") &&
                !add_pair(live, store, a, b, request, error))
                return false;
    return request->pair_count > 0 ||
           FAIL(error, ERROR_INPUT,
                "those runs share no timed variant, shape and pattern; see `harness show`");
}

void live_runs_release(struct live_runs *live)
{
    for (size_t v = 0; v < live->version_count; v++) {
        cJSON_Delete(live->versions[v].files);
        spec_destroy(live->versions[v].spec);
    }
    free(live->versions);
    for (int i = 0; i < 2; i++) {
        cJSON_Delete(live->runs[i]);
        cJSON_Delete(live->records[i]);
    }
    if (live->folder[0])
        leftover_remove(live->folder);
}
