#include "harness/run/campaign.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "harness/measure/worker.h"
#include "harness/plan/source.h"
#include "harness/store/records.h"
#include "harness/store/sources.h"

struct campaign {
    struct campaign_settings settings;
    struct store *store;
    struct run run;
    struct record_writer *writer;
    struct worker worker;
    cJSON *records;
    void *finished; /* a search tree of struct finished_point */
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

static bool remember(struct campaign *campaign, const cJSON *record, struct error *error)
{
    struct finished_point *entry = allocate(1, sizeof *entry, error), **place = NULL;
    if (entry && find_key(record, &entry->key, error)) {
        entry->record = record;
        place = tsearch(entry, &campaign->finished, compare_entries);
    }
    if (!place || *place != entry)
        free(entry);
    return place || FAIL_MEMORY(error);
}

static bool find_fingerprint(const struct campaign_settings *settings, struct digest *fingerprint,
                             struct error *error)
{
    cJSON *identity = cJSON_CreateArray();
    cJSON_AddItemToArray(identity, cJSON_Duplicate(settings->definition, true));
    for (int i = 0; i < settings->variants->count; i++) {
        const struct device_info *device = &settings->devices[i];
        struct digest sources = source_hash(settings->variants->items[i]->file);
        const char *parts[] = {sources.text, device->id, device->name, device->driver, device->compiler};
        cJSON_AddItemToArray(identity, cJSON_CreateStringArray(parts, COUNT_OF(parts)));
    }
    return digest_json(identity, fingerprint, error);
}

static bool begin(struct campaign *campaign, struct error *error)
{
    const struct campaign_settings *settings = &campaign->settings;
    struct digest fingerprint;
    campaign->store = store_open(settings->db_path, STORE_WRITE, error);
    campaign->writer = campaign->store ? record_writer_create(campaign->store, "measurement", error) : NULL;
    if (!campaign->writer || !find_fingerprint(settings, &fingerprint, error))
        return false;

    for (int i = 0; i < settings->variants->count; i++)
        if (!sources_save_variant(campaign->store, settings->variants->items[i], error))
            return false;

    cJSON *run = run_describe(settings->command, settings->definition, &settings->labels);
    cJSON_AddStringToObject(run, "fingerprint", fingerprint.text);
    bool ok = run_begin(&campaign->run, campaign->store, run, !settings->is_fresh, error);
    cJSON_Delete(run);

    campaign->records = ok ? run_measurements(&campaign->run, error) : NULL;
    const cJSON *record;
    cJSON_ArrayForEach (record, campaign->records)
        ok = ok && remember(campaign, record, error);
    return ok && campaign->records;
}

struct campaign *campaign_create(const struct campaign_settings *settings, struct error *error)
{
    struct campaign *campaign = allocate(1, sizeof *campaign, error);
    if (!campaign)
        return NULL;
    campaign->settings = *settings;
    if (begin(campaign, error))
        return campaign;
    campaign_destroy(campaign);
    return NULL;
}

void campaign_destroy(struct campaign *campaign)
{
    if (!campaign)
        return;
    worker_stop(&campaign->worker);
    tdestroy(campaign->finished, free);
    cJSON_Delete(campaign->records);
    record_writer_destroy(campaign->writer);
    run_release(&campaign->run);
    store_close(campaign->store);
    free(campaign);
}

void provenance_add(cJSON *record, const struct variant *variant, const struct device_info *device)
{
    cJSON_AddStringToObject(record, "backend", backend_name(device->backend));
    cJSON_AddStringToObject(record, "driver", device->driver);
    cJSON_AddStringToObject(record, "compiler", device->compiler);
    cJSON_AddStringToObject(record, "flags", device->flags);
    cJSON_AddStringToObject(record, "git_commit", build_git_commit);
    cJSON_AddBoolToObject(record, "git_dirty", build_git_dirty);
    cJSON_AddStringToObject(record, "source_hash", source_hash(variant->file).text);
}

static cJSON *start_record(const struct point *point)
{
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "kind", "measurement");
    point_to_json(point, record);
    return record;
}

bool campaign_recall(struct campaign *campaign, const struct point *point, const cJSON **record,
                     struct error *error)
{
    struct finished_point wanted;
    cJSON *identity = start_record(point);
    bool ok = find_key(identity, &wanted.key, error);
    cJSON_Delete(identity);
    struct finished_point **known = ok ? tfind(&wanted, &campaign->finished, compare_entries) : NULL;
    *record = known ? (*known)->record : NULL;
    return ok && (!known || campaign->settings.listener(*record, true, campaign->settings.context, error));
}

const cJSON *campaign_add(struct campaign *campaign, const struct point *point,
                          const struct device_info *device, const cJSON *result, struct error *error)
{
    cJSON *record = start_record(point);
    cJSON_AddStringToObject(record, "device", device->name);
    for (const cJSON *member = result->child; member; member = member->next)
        json_set(record, member->string, cJSON_Duplicate(member, true));
    provenance_add(record, point->variant, device);
    cJSON_AddStringToObject(record, "uid", digest_unique().text);
    cJSON_AddStringToObject(record, "run", campaign->run.uid.text);
    cJSON_AddStringToObject(record, "measured_at", timestamp_now().text);
    if (!record_write(campaign->writer, record, NULL, error)) {
        cJSON_Delete(record);
        return NULL;
    }
    cJSON_AddItemToArray(campaign->records, record);
    bool ok = remember(campaign, record, error) &&
              campaign->settings.listener(record, false, campaign->settings.context, error);
    return ok ? record : NULL;
}

const cJSON *campaign_measure(struct campaign *campaign, const struct point *point,
                              const struct device_info *device, struct error *error)
{
    const cJSON *record;
    if (!campaign_recall(campaign, point, &record, error))
        return NULL;
    if (record)
        return record;
    struct request request = request_for(point, device, campaign->settings.sample_seconds);
    cJSON *result = worker_measure(&campaign->worker, &request, campaign->settings.timeout_seconds, error);
    record = result ? campaign_add(campaign, point, device, result, error) : NULL;
    cJSON_Delete(result);
    return record;
}

cJSON *campaign_finish(struct campaign *campaign, struct error *error)
{
    if (!run_finish(&campaign->run, error))
        return NULL;
    cJSON *records = campaign->records;
    campaign->records = NULL;
    return records;
}
