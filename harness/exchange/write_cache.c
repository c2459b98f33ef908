#include "harness/base/text.h"
#include "harness/exchange/entries.h"
#include "harness/exchange/vocabulary.h"
#include "harness/exchange/writers.h"
#include "harness/space/space.h"

/* The values as Python prints them, with commas between. */
static cJSON *cache_key(const struct space *space, const cJSON *configuration)
{
    char key[VALUES_MAX * DATUM_TEXT_BYTES] = "";
    for (int p = 0; p < space->parameter_count; p++) {
        const struct space_parameter *parameter = &space->parameters[p];
        struct datum value = {0};
        datum_from_json(&value, json_member(configuration, parameter->name));
        text_append(key, sizeof key, "%s%s", p ? "," : "",
                    value.kind != DATUM_BOOLEAN ? datum_spell(value).text
                    : value.integer             ? "True"
                                                : "False");
    }
    return cJSON_CreateString(key);
}

static cJSON *cache_entry(const cJSON *record, const cJSON *configuration)
{
    cJSON *entry = cJSON_Duplicate(configuration, true), *metrics = entry_metrics(record);
    const cJSON *metric;
    if (status_of(record) == STATUS_OK) {
        cJSON_AddNumberToObject(entry, "time", json_number(record, "median_ms"));
        json_set(entry, "times", entry_samples(record));
    } else {
        cJSON_AddStringToObject(entry, "time", entry_failure(record)); /* where versions before 1.4 look */
        cJSON_AddStringToObject(entry, "__error__", entry_failure(record));
    }
    for (size_t i = 0; i < COUNT_OF(COST_NAMES); i++)
        cJSON_AddNumberToObject(entry, COST_NAMES[i].kernel_tuner, entry_cost(record, COST_NAMES[i].own));
    cJSON_ArrayForEach (metric, metrics)
        if (!json_member(entry, metric->string))
            json_set(entry, metric->string, cJSON_Duplicate(metric, false));
    cJSON_Delete(metrics);
    entry_add_origin(entry, record);
    return entry;
}

/* By hand, because cJSON would write the real 1.0 as 1, and Python would then look for another key. */
static bool print_values(FILE *stream, const struct space_parameter *parameter, struct error *error)
{
    bool ok = true;
    for (int i = 0; ok && i < parameter->count; i++) {
        struct datum value = parameter->values[i];
        if (value.kind == DATUM_REAL)
            fprintf(stream, "%s%s", i ? "," : ":[", datum_spell(value).text);
        else
            ok = entry_print(stream, i ? "," : ":[", datum_to_json(value), true, error);
    }
    fputc(']', stream);
    return ok;
}

static bool print_cache(FILE *stream, const cJSON *records, const cJSON *configurations,
                        const cJSON *differences, const struct space *space, struct error *error)
{
    cJSON *header = cJSON_CreateObject();
    entries_add_names(header, records->child, differences);
    cJSON *keys = cJSON_AddArrayToObject(header, "tune_params_keys");
    for (int p = 0; p < space->parameter_count; p++)
        cJSON_AddItemToArray(keys, cJSON_CreateString(space->parameters[p].name));
    bool ok = entry_print(stream, "", header, false, error);
    fputs(",\n\"tune_params\":{", stream);
    for (int p = 0; ok && p < space->parameter_count; p++)
        ok = entry_print(stream, p ? "," : "", cJSON_CreateString(space->parameters[p].name), true, error) &&
             print_values(stream, &space->parameters[p], error);
    const cJSON *timed = records->child;
    while (timed->next && status_of(timed) != STATUS_OK)
        timed = timed->next;
    ok = ok &&
         entry_print(stream, "},\n\"objective\":", cJSON_CreateString(entry_objective(timed)), true, error);
    fputs(",\n\"cache\": {", stream);
    const cJSON *configuration = configurations->child;
    for (const cJSON *record = records->child; ok && record;
         record = record->next, configuration = configuration->next)
        ok = entry_print(stream, record == records->child ? "\n" : ",\n", cache_key(space, configuration),
                         true, error) &&
             entry_print(stream, ": ", cache_entry(record, configuration), true, error);
    fputs("}\n}", stream); /* exactly so: Kernel Tuner cuts three characters to add to the file */
    return ok;
}

bool write_kernel_tuner_cache(const cJSON *records, FILE *stream, struct error *error)
{
    cJSON *differences = entries_differences(records), *configurations = cJSON_CreateArray();
    struct space space = {0};
    const cJSON *item;
    bool ok =
        records->child || FAIL(error, ERROR_INPUT, "the log has no such measurement; see `harness best`");
    cJSON_ArrayForEach (item, differences)
        if (ok && cJSON_IsTrue(item))
            ok = FAIL(error, ERROR_INPUT,
                      "a cache holds one %s, and the log has several; choose with --%s (see `harness best`)",
                      item->string, text_equal(item->string, "backend") ? "device" : item->string);
    cJSON_ArrayForEach (item, records)
        ok = ok && (cJSON_AddItemToArray(configurations, entry_configuration(item, differences)) ||
                    FAIL_MEMORY(error));
    ok = ok && space_from_configurations(&space, configurations, error) &&
         print_cache(stream, records, configurations, differences, &space, error);
    space_release(&space);
    cJSON_Delete(configurations);
    cJSON_Delete(differences);
    return ok;
}
