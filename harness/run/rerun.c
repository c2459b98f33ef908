#include "harness/run/rerun.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/run/recorder.h"
#include "harness/spec/spec.h"
#include "harness/store/run_search.h"
#include "harness/store/series.h"
#include "harness/store/sources.h"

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

const char *rerun_directory(const struct rerun *rerun)
{
    const char *directory = json_text(rerun->run, "directory");
    return access(directory, X_OK) == 0 ? directory : "";
}

bool rerun_enter(struct rerun *rerun, struct error *error)
{
    char log[PATH_MAX];
    const char *directory = rerun_directory(rerun);
    if (!directory[0])
        return true;
    if (!realpath(rerun->store->path, log) || chdir(directory) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot go to that run's directory %s: %s", directory,
                    strerror(errno));
    text_copy(rerun->store->path, sizeof rerun->store->path, log);
    return true;
}

cJSON *rerun_definition(const struct rerun *rerun)
{
    cJSON *definition = cJSON_Duplicate(json_member(rerun->run, "experiment"), true);
    const cJSON *variants = json_member(json_member(rerun->run, "totals"), "variants");
    if (json_member(rerun->run, "finished_at") && cJSON_GetArraySize(variants) > 0)
        json_set(definition, "variants", cJSON_Duplicate(variants, true));
    if (json_member(definition, "file"))
        json_set(definition, "file",
                 cJSON_CreateString(path_join(rerun_directory(rerun), json_text(definition, "file")).text));
    return definition;
}

/* A user's variant is read from its file again, into *spec. */
static const struct variant *find_today(const struct rerun *rerun, const cJSON *then, struct spec **spec,
                                        struct error *error)
{
    const char *name = json_text(then, "variant");
    const cJSON *logged = run_spec(rerun->run, name);
    if (!logged) {
        if (!variant_of_record(then))
            FAIL(error, ERROR_INPUT,
                 "%s is not built in, so only running it shows what differs; leave out --dry-run", name);
        return variant_of_record(then);
    }
    *spec = spec_load(path_join(rerun_directory(rerun), json_text(logged, "path")).text, error);
    if (!*spec || !spec_read_files(*spec, error))
        return NULL;
    (*spec)->variant.name = name;
    return &(*spec)->variant;
}

static bool predict_row(const struct rerun *rerun, const cJSON *then, const char *device_id, cJSON *run,
                        struct error *error)
{
    struct spec *spec = NULL;
    struct device_info device;
    const struct variant *variant = find_today(rerun, then, &spec, error);
    bool ok = variant && device_find(device_id ? device_id : "auto", variant->backends, &device, error);
    if (ok) {
        cJSON *row = record_excerpt(then, "provenance", TEXTS("workload", "variant"));
        cJSON_AddItemToArray(json_member(run, "provenance"), row);
        cJSON_AddStringToObject(row, "device", device.name);
        provenance_add(row, variant, &device, origin_commit(variant));
        json_set(row, "sources", sources_of_variant(variant));
        origin_describe(variant, run);
    }
    spec_destroy(spec);
    return ok;
}

cJSON *rerun_predict(const struct rerun *rerun, const char *device_id, struct error *error)
{
    cJSON *run = cJSON_CreateObject();
    bool ok = cJSON_AddArrayToObject(run, "provenance") || FAIL_MEMORY(error);
    for (const cJSON *then = rerun->provenance->child; ok && then; then = then->next)
        ok = predict_row(rerun, then, device_id, run, error);
    if (ok)
        return run;
    cJSON_Delete(run);
    return NULL;
}

cJSON *rerun_read_repeat(const struct rerun *rerun, const char *uid, struct error *error)
{
    cJSON *run = runs_find(rerun->store, uid, error),
          *rows = run ? runs_provenance(rerun->store, uid, error) : NULL;
    if (rows) {
        json_set(run, "provenance", rows);
        return run;
    }
    cJSON_Delete(run);
    return NULL;
}
