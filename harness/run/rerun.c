#include "harness/run/rerun.h"

#include "harness/run/recorder.h"
#include "harness/store/run_search.h"
#include "harness/store/series.h"

bool rerun_open(struct rerun *rerun, const char *db_path, enum store_access access, const char *name,
                struct error *error)
{
    *rerun = (struct rerun){.store = store_open(db_path, access, error)};
    rerun->run = rerun->store ? runs_find(rerun->store, name, error) : NULL;
    rerun->provenance =
        rerun->run ? runs_provenance(rerun->store, json_text(rerun->run, "uid"), error) : NULL;
    return rerun->provenance && runs_count(rerun->store, &rerun->run_count, error);
}

void rerun_close(struct rerun *rerun)
{
    cJSON_Delete(rerun->provenance);
    cJSON_Delete(rerun->run);
    store_close(rerun->store);
}

cJSON *rerun_definition(const struct rerun *rerun)
{
    cJSON *definition = cJSON_Duplicate(json_member(rerun->run, "experiment"), true);
    const cJSON *variants = json_member(json_member(rerun->run, "totals"), "variants");
    if (json_member(rerun->run, "finished_at") && cJSON_GetArraySize(variants) > 0)
        json_set(definition, "variants", cJSON_Duplicate(variants, true));
    return definition;
}

cJSON *rerun_predict(const struct rerun *rerun, const char *device_id, struct error *error)
{
    cJSON *now = cJSON_CreateArray();
    for (const cJSON *then = rerun->provenance->child; then; then = then->next) {
        const struct variant *variant = variant_of_record(then);
        struct device_info device;
        if (!variant)
            FAIL(error, ERROR_INPUT,
                 "%s is not built in, so only running it shows what differs; leave out --dry-run",
                 json_text(then, "variant"));
        if (!variant || !device_find(device_id ? device_id : "auto", variant->backends, &device, error)) {
            cJSON_Delete(now);
            return NULL;
        }
        cJSON *row = record_excerpt(then, "provenance", TEXTS("workload", "variant"));
        cJSON_AddItemToArray(now, row);
        cJSON_AddStringToObject(row, "device", device.name);
        provenance_add(row, variant, &device, origin_commit(variant));
    }
    return now;
}
