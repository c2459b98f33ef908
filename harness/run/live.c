#include "harness/run/live.h"

#include "harness/measure/fixture.h"
#include "harness/measure/worker.h"
#include "harness/store/sources.h"

bool live_add(struct live_request *request, const struct live_pair *pair, struct error *error)
{
    if (!grow(&request->pairs, request->pair_count, sizeof *pair, error))
        return false;
    request->pairs[request->pair_count++] = *pair;
    return true;
}

static void describe_side(const struct request *measured, const cJSON *logged, cJSON *side)
{
    const struct variant *variant = measured->point.variant;
    point_to_json(&measured->point, side);
    cJSON_AddStringToObject(side, "device", measured->device.name);
    provenance_add(side, variant, &measured->device, logged ? (struct commit){0} : origin_commit(variant));
    for (const char *const *key =
             TEXTS("workload", "variant", "pattern", "git_commit", "git_dirty", "source_hash");
         logged && *key; key++)
        json_set(side, *key, cJSON_Duplicate(json_member(logged, *key), true));
    cJSON_AddStringToObject(side, "status", "ok");
}

static cJSON *describe_outcome(const struct live_pair *pair, const struct paired *paired, const char *run)
{
    cJSON *row = cJSON_CreateObject();
    cJSON_AddStringToObject(row, "kind", "diff");
    ratio_to_json(ratio_of_pairs(paired->ms[0], paired->ms[1], paired->round_count), paired->threshold, row);
    cJSON_AddStringToObject(row, "basis", "live");
    cJSON_AddNumberToObject(row, "rounds", paired->round_count);
    cJSON_AddStringToObject(row, "run", run);
    for (int i = 0; i < 2; i++) {
        cJSON *side = cJSON_AddObjectToObject(row, i ? "b" : "a");
        describe_side(&paired->sides[i], pair->logged[i], side);
        json_add_figure(side, "time_ms", median_of(paired->ms[i], paired->round_count).value);
    }
    return row;
}

static bool prepare(const struct live_request *request, const struct live_pair *pair, struct paired *paired,
                    struct error *error)
{
    *paired = (struct paired){.side_count = 2,
                              .is_resident = request->is_resident,
                              .threshold = request->threshold,
                              .sample_seconds = request->sample_seconds};
    for (int i = 0; i < 2; i++) {
        const struct point *point = &pair->points[i];
        struct device_info device;
        if (!fixture_check_size(point->variant->workload, &point->shape, error) ||
            !device_find(request->device_id, point->variant->backends, &device, error))
            return false;
        paired->sides[i] = request_for(point, &device, 0);
        if (!method_read(&paired->sides[i].method,
                         json_member(json_member(pair->logged[i], "method"), "cache"), error))
            return false;
    }
    return true;
}

/* All that can be refused is refused before a run is logged. */
static struct store *open_log(const struct live_request *request, struct paired *paired, struct error *error)
{
    const struct live_pair *pair, *end = request->pairs + request->pair_count;
    for (pair = request->pairs; pair < end; pair++)
        if (!prepare(request, pair, paired, error) ||
            (!pair->logged[0] &&
             !origin_check(&(struct variant_list){2, {pair->points[0].variant, pair->points[1].variant}},
                           error)))
            return NULL;
    struct store *store = store_open(request->db_path, STORE_WRITE, error);
    for (pair = request->pairs; store && pair < end; pair++)
        for (int i = 0; i < 2; i++)
            if (!pair->logged[i] && !sources_save_variant(store, pair->points[i].variant, error)) {
                store_close(store);
                return NULL;
            }
    return store;
}

cJSON *live_compare(const struct live_request *request, struct error *error)
{
    struct paired paired;
    struct worker worker = {0};
    struct run run = {0};
    struct store *store = open_log(request, &paired, error);
    cJSON *record = run_describe(request->command, NULL, &request->labels), *outcome = cJSON_CreateArray();
    bool ok = store && run_begin(&run, store, record, false, error);
    for (const struct live_pair *pair = request->pairs; ok && pair < request->pairs + request->pair_count;
         pair++)
        ok = prepare(request, pair, &paired, error) &&
             worker_compare(&worker, &paired, request->timeout_seconds, error) &&
             (cJSON_AddItemToArray(outcome, describe_outcome(pair, &paired, run.uid.text)) ||
              FAIL_MEMORY(error)) &&
             run_set_outcome(store, run.uid.text, outcome, error);
    worker_stop(&worker);
    ok = ok && run_finish(&run, error);
    cJSON_Delete(record);
    run_release(&run);
    store_close(store);
    if (ok)
        return outcome;
    cJSON_Delete(outcome);
    return NULL;
}
