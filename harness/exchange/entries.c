#include "harness/exchange/entries.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/exchange/vocabulary.h"
#include "harness/space/reals.h"
#include "harness/store/latest.h"

static const char *const FIGURES[] = {"resident_ms", "energy_j",    "power_w",
                                      "registers",   "spill_bytes", "shared_bytes"};

cJSON *entries_differences(const cJSON *records)
{
    static const char *const keys[] = {"workload", "variant", "device", "backend"};
    cJSON *differences = cJSON_CreateObject();
    const cJSON *record, *dimension;
    cJSON_ArrayForEach (record, records) {
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            if (!records_agree_on(record, records->child, keys[i]))
                json_set(differences, keys[i], cJSON_CreateTrue());
        const cJSON *shapes[] = {json_member(record, "shape"), json_member(records->child, "shape")};
        for (size_t i = 0; i < COUNT_OF(shapes); i++)
            cJSON_ArrayForEach (dimension, shapes[i])
                if (dimension->string && !records_agree_on(shapes[0], shapes[1], dimension->string))
                    json_set(differences, dimension->string, cJSON_CreateFalse());
    }
    return differences;
}

cJSON *entry_configuration(const cJSON *record, const cJSON *differences)
{
    cJSON *configuration = reals_restore(record);
    const cJSON *key;
    cJSON_ArrayForEach (key, differences) {
        const cJSON *value =
            json_member(cJSON_IsTrue(key) ? record : json_member(record, "shape"), key->string);
        if (value)
            json_set(configuration, key->string, cJSON_Duplicate(value, true));
    }
    return configuration;
}

cJSON *entry_samples(const cJSON *record)
{
    const cJSON *samples = json_member(record, "samples_ms");
    return samples ? cJSON_Duplicate(samples, true) : cJSON_CreateArray();
}

double entry_cost(const cJSON *record, const char *name)
{
    double cost_ms = json_number(json_member(record, "costs_ms"), name);
    return isnan(cost_ms) ? 0 : cost_ms;
}

const char *entry_objective(const cJSON *record)
{
    return json_text(record, "objective")[0] ? json_text(record, "objective") : "time";
}

const char *entry_failure(const cJSON *record)
{
    return status_of(record) < STATUS_COUNT ? STATUS_NAMES[status_of(record)].kernel_tuner : "ErrorConfig";
}

cJSON *entry_metrics(const cJSON *record)
{
    const cJSON *imported = json_member(record, "metrics");
    cJSON *metrics = cJSON_IsObject(imported) ? cJSON_Duplicate(imported, true) : cJSON_CreateObject();
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++)
        json_add_figure(metrics, FIGURES[i], json_number(record, FIGURES[i]));
    return metrics;
}

void entry_add_origin(cJSON *entry, const cJSON *record)
{
    char stamp[64];
    const char *time = json_text(record, "measured_at");
    bool is_utc = text_ends_with(time, "Z");
    text_format(stamp, sizeof stamp, "%.*s%s", (int)strlen(time) - is_utc, time, is_utc ? "+00:00" : "");
    if (strchr(stamp, 'T'))
        *strchr(stamp, 'T') = ' ';
    cJSON_AddStringToObject(entry, "timestamp", stamp);
    cJSON *rest = cJSON_Duplicate(record, true);
    cJSON_DeleteItemFromObjectCaseSensitive(rest, "samples_ms");
    json_set(entry, OWN_MEMBER, rest);
}

void entries_add_names(cJSON *object, const cJSON *record, const cJSON *differences)
{
    const cJSON *dimension;
    cJSON_AddStringToObject(object, "device_name",
                            json_member(differences, "device") ? "" : json_text(record, "device"));
    cJSON_AddStringToObject(object, "kernel_name",
                            json_member(differences, "variant") ? "" : json_text(record, "variant"));
    cJSON *sizes = cJSON_AddArrayToObject(object, "problem_size");
    cJSON_ArrayForEach (dimension, json_member(record, "shape"))
        if (!json_member(differences, dimension->string))
            cJSON_AddItemToArray(sizes, cJSON_Duplicate(dimension, false));
}

bool entry_print(FILE *stream, const char *before, cJSON *item, bool is_whole, struct error *error)
{
    char *text = cJSON_PrintUnformatted(item);
    cJSON_Delete(item);
    if (!text)
        return FAIL_MEMORY(error);
    text[strlen(text) - !is_whole] = '\0';
    fputs(before, stream);
    json_write_text(stream, text);
    free(text);
    return true;
}
