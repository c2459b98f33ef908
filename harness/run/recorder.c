#include "harness/run/recorder.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "harness/plan/flags.h"
#include "harness/plan/source.h"
#include "harness/spec/spec.h"
#include "harness/store/records.h"
#include "harness/store/sources.h"

struct recorder {
    struct recorder_settings settings;
    struct store *store;
    struct run run;
    struct record_writer *writer;
    cJSON *records;
    struct commit commits[VARIANTS_MAX]; /* of each variant */
    void *finished;                      /* a search tree of struct finished_point */
};

struct finished_point {
    struct digest key;
    const cJSON *record;
};

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const struct finished_point *)a)->key.text, ((const struct finished_point *)b)->key.text);
}

/* Takes the item. */
static bool digest_json(cJSON *item, struct digest *digest, struct error *error)
{
    char *text = cJSON_PrintUnformatted(item);
    cJSON_Delete(item);
    if (!text)
        return FAIL_MEMORY(error);
    *digest = digest_of(text, strlen(text));
    free(text);
    return true;
}

static bool find_key(const cJSON *record, struct digest *key, struct error *error)
{
    static const char *const members[] = {"workload", "variant", "shape", "params"};
    cJSON *identity = cJSON_CreateArray();
    for (size_t i = 0; i < COUNT_OF(members); i++)
        cJSON_AddItemToArray(identity, cJSON_Duplicate(json_member(record, members[i]), true));
    return digest_json(identity, key, error);
}

/* Adds a copy of the record to the run's. */
/* A later record of a point replaces the earlier. */
static bool remember(cJSON *lent, void *context, struct error *error)
{
    struct recorder *recorder = context;
    cJSON *record = cJSON_Duplicate(lent, true);
    if (!cJSON_AddItemToArray(recorder->records, record))
        return FAIL_MEMORY(error);
    struct finished_point *entry = allocate(1, sizeof *entry, error), **place = NULL;
    if (entry && find_key(record, &entry->key, error)) {
        entry->record = record;
        place = tsearch(entry, &recorder->finished, compare_entries);
    }
    if (place && *place != entry) {
        cJSON_Delete(cJSON_DetachItemViaPointer(recorder->records, (cJSON *)(*place)->record));
        (*place)->record = record;
    }
    if (!place || *place != entry)
        free(entry);
    return place || FAIL_MEMORY(error);
}

static bool find_fingerprint(const struct recorder_settings *settings, struct digest *fingerprint,
                             struct error *error)
{
    cJSON *identity = cJSON_CreateArray();
    cJSON_AddItemToArray(identity, cJSON_Duplicate(settings->definition, true));
    for (int i = 0; i < settings->variants->count; i++) {
        const struct device_info *device = &settings->devices[i];
        struct digest sources = variant_hash(settings->variants->items[i]);
        const char *parts[] = {sources.text, device->id, device->name, device->driver,
                               compiler_describe(settings->variants->items[i], device)};
        cJSON_AddItemToArray(identity, cJSON_CreateStringArray(parts, COUNT_OF(parts)));
        const struct spec *spec = spec_of(settings->variants->items[i]);
        if (spec && spec->data_hash.text[0])
            cJSON_AddItemToArray(identity, cJSON_CreateString(spec->data_hash.text));
    }
    return digest_json(identity, fingerprint, error);
}

static bool begin(struct recorder *recorder, struct error *error)
{
    const struct recorder_settings *settings = &recorder->settings;
    struct digest fingerprint;
    recorder->store =
        origin_check(settings->variants, error) ? store_open(settings->db_path, STORE_WRITE, error) : NULL;
    recorder->writer = recorder->store ? record_writer_create(recorder->store, "measurement", error) : NULL;
    if (!recorder->writer || !find_fingerprint(settings, &fingerprint, error))
        return false;

    for (int i = 0; i < settings->variants->count; i++) {
        recorder->commits[i] = origin_commit(settings->variants->items[i]);
        if (!sources_save_variant(recorder->store, settings->variants->items[i], error))
            return false;
    }

    cJSON *run = run_describe(settings->command, settings->definition, &settings->labels);
    cJSON_AddStringToObject(run, "fingerprint", fingerprint.text);
    struct commit commit = recorder->commits[0];
    for (int i = 0; i < settings->variants->count; i++) {
        commit.is_dirty |= recorder->commits[i].is_dirty;
        origin_describe(settings->variants->items[i], run);
    }
    commit_to_json(&commit, run);
    bool ok = run_begin(&recorder->run, recorder->store, run, !settings->is_fresh, error);
    cJSON_Delete(run);
    recorder->records = cJSON_CreateArray();
    return ok && run_visit(recorder->store, recorder->run.uid.text, remember, recorder, error);
}

struct recorder *recorder_create(const struct recorder_settings *settings, struct error *error)
{
    struct recorder *recorder = allocate(1, sizeof *recorder, error);
    if (!recorder)
        return NULL;
    recorder->settings = *settings;
    if (begin(recorder, error))
        return recorder;
    recorder_destroy(recorder);
    return NULL;
}

void recorder_destroy(struct recorder *recorder)
{
    if (!recorder)
        return;
    tdestroy(recorder->finished, free);
    cJSON_Delete(recorder->records);
    record_writer_destroy(recorder->writer);
    run_release(&recorder->run);
    store_close(recorder->store);
    free(recorder);
}

void provenance_add(cJSON *record, const struct variant *variant, const struct device_info *device,
                    struct commit commit)
{
    cJSON_AddStringToObject(record, "backend", backend_name(device->backend));
    cJSON_AddStringToObject(record, "driver", device->driver);
    cJSON_AddStringToObject(record, "compiler", compiler_describe(variant, device));
    cJSON_AddStringToObject(record, "flags", flags_describe(variant, device).text);
    commit_to_json(&commit, record);
    cJSON_AddStringToObject(record, "source_hash", variant_hash(variant).text);
}

static cJSON *start_record(const struct point *point)
{
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "kind", "measurement");
    point_to_json(point, record);
    return record;
}

bool recorder_recall(struct recorder *recorder, const struct point *point, const cJSON **record,
                     struct error *error)
{
    struct finished_point wanted;
    cJSON *identity = start_record(point);
    bool ok = find_key(identity, &wanted.key, error);
    cJSON_Delete(identity);
    struct finished_point **known = ok ? tfind(&wanted, &recorder->finished, compare_entries) : NULL;
    *record = known ? (*known)->record : NULL;
    return ok && (!known || recorder->settings.listener(*record, true, recorder->settings.context, error));
}

const cJSON *recorder_add(struct recorder *recorder, const struct point *point,
                          const struct device_info *device, const cJSON *result, struct error *error)
{
    cJSON *record = start_record(point);
    cJSON_AddStringToObject(record, "device", device->name);
    for (const cJSON *member = result->child; member; member = member->next)
        json_set(record, member->string, cJSON_Duplicate(member, true));
    int v = 0;
    while (recorder->settings.variants->items[v] != point->variant)
        v++;
    provenance_add(record, point->variant, device, recorder->commits[v]);
    cJSON_AddStringToObject(record, "uid", digest_unique().text);
    cJSON_AddStringToObject(record, "run", recorder->run.uid.text);
    cJSON_AddStringToObject(record, "measured_at", timestamp_now().text);
    bool ok = record_write(recorder->writer, record, NULL, error) && remember(record, recorder, error) &&
              recorder->settings.listener(record, false, recorder->settings.context, error);
    cJSON_Delete(record);
    return ok ? recorder->records->child->prev : NULL;
}

cJSON *recorder_finish(struct recorder *recorder, struct error *error)
{
    if (!run_finish(&recorder->run, error))
        return NULL;
    cJSON *records = recorder->records;
    recorder->records = NULL;
    return records;
}
