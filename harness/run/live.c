#include "harness/run/live.h"

#include "harness/measure/fixture.h"
#include "harness/measure/worker.h"
#include "harness/store/sources.h"

static cJSON *describe_outcome(const struct live_request *request, const struct device_info devices[2],
                               const struct paired *paired, const char *run)
{
    cJSON *row = cJSON_CreateObject();
    cJSON_AddStringToObject(row, "kind", "diff");
    ratio_to_json(ratio_of_pairs(paired->ms[0], paired->ms[1], paired->round_count), request->threshold, row);
    cJSON_AddStringToObject(row, "basis", "live");
    cJSON_AddNumberToObject(row, "rounds", paired->round_count);
    cJSON_AddStringToObject(row, "run", run);
    for (int i = 0; i < 2; i++) {
        cJSON *side = cJSON_AddObjectToObject(row, i ? "b" : "a");
        point_to_json(&request->points[i], side);
        cJSON_AddStringToObject(side, "device", devices[i].name);
        provenance_add(side, request->points[i].variant, &devices[i],
                       origin_commit(request->points[i].variant));
        cJSON_AddStringToObject(side, "status", "ok");
        json_add_figure(side, "time_ms", median_of(paired->ms[i], paired->round_count).value);
    }
    return row;
}

cJSON *live_compare(const struct live_request *request, struct error *error)
{
    struct paired paired = {.side_count = 2,
                            .is_resident = request->is_resident,
                            .threshold = request->threshold,
                            .sample_seconds = request->sample_seconds};
    struct device_info devices[2];
    for (int i = 0; i < 2; i++) {
        const struct point *point = &request->points[i];
        if (!fixture_check_size(point->variant->workload, &point->shape, error) ||
            !device_find(request->device_id, point->variant->backends, &devices[i], error))
            return NULL;
        paired.sides[i] = request_for(point, &devices[i], 0);
    }
    if (!origin_check(&(struct variant_list){2, {request->points[0].variant, request->points[1].variant}},
                      error))
        return NULL;
    struct worker worker = {0};
    struct run run = {0};
    struct store *store = store_open(request->db_path, STORE_WRITE, error);
    cJSON *record = run_describe(request->command, NULL, &request->labels), *outcome = cJSON_CreateArray();
    bool ok = store && sources_save_variant(store, request->points[0].variant, error) &&
              sources_save_variant(store, request->points[1].variant, error) &&
              run_begin(&run, store, record, false, error) &&
              worker_compare(&worker, &paired, request->timeout_seconds, error);
    worker_stop(&worker);
    ok = ok &&
         (cJSON_AddItemToArray(outcome, describe_outcome(request, devices, &paired, run.uid.text)) ||
          FAIL_MEMORY(error)) &&
         run_set_outcome(store, run.uid.text, outcome, error) && run_finish(&run, error);
    cJSON *row = ok ? cJSON_DetachItemFromArray(outcome, 0) : NULL;
    cJSON_Delete(outcome);
    cJSON_Delete(record);
    run_release(&run);
    store_close(store);
    return row;
}
