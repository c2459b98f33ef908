#include "harness/exchange/entries.h"
#include "harness/exchange/vocabulary.h"
#include "harness/exchange/writers.h"

static void add_measurement(cJSON *list, const char *name, cJSON *value, const char *unit)
{
    cJSON *measurement = cJSON_CreateObject();
    cJSON_AddStringToObject(measurement, "name", name);
    json_set(measurement, "value", value);
    cJSON_AddStringToObject(measurement, "unit", unit);
    cJSON_AddItemToArray(list, measurement);
}

static cJSON *t4_result(const cJSON *record, const cJSON *differences)
{
    enum status status = status_of(record) < STATUS_COUNT ? status_of(record) : STATUS_CRASHED;
    cJSON *result = cJSON_CreateObject(), *metrics = entry_metrics(record);
    const cJSON *metric;
    json_set(result, "configuration", entry_configuration(record, differences));
    cJSON *times = cJSON_AddObjectToObject(result, "times");
    for (size_t i = 0; i < COUNT_OF(COST_NAMES); i++)
        cJSON_AddNumberToObject(times, COST_NAMES[i].t4, entry_cost(record, COST_NAMES[i].own));
    json_set(times, "runtimes", entry_samples(record));
    cJSON_AddStringToObject(result, "invalidity", STATUS_NAMES[status].t4);
    cJSON_AddNumberToObject(result, "correctness", status == STATUS_OK);
    json_set(result, "objectives", cJSON_CreateStringArray((const char *[]){entry_objective(record)}, 1));
    cJSON *measurements = cJSON_AddArrayToObject(result, "measurements");
    add_measurement(measurements, "time",
                    status == STATUS_OK ? cJSON_CreateNumber(json_number(record, "median_ms"))
                                        : cJSON_CreateString(entry_failure(record)),
                    "ms");
    cJSON_ArrayForEach (metric, metrics)
        add_measurement(measurements, metric->string, cJSON_Duplicate(metric, false), "");
    cJSON_Delete(metrics);
    entry_add_origin(result, record);
    return result;
}

bool write_t4(const cJSON *records, FILE *stream, struct error *error)
{
    cJSON *differences = entries_differences(records), *metadata = cJSON_CreateObject();
    cJSON_AddStringToObject(metadata, "timeunit", "milliseconds");
    entries_add_names(metadata, records->child, differences);
    bool ok = entry_print(stream, "{\"schema_version\":\"1.0.0\",\n\"metadata\":", metadata, true, error);
    fputs(",\n\"results\":[", stream);
    for (const cJSON *record = records->child; ok && record; record = record->next)
        ok = entry_print(stream, record == records->child ? "\n" : ",\n", t4_result(record, differences),
                         true, error);
    fputs("\n]}\n", stream);
    cJSON_Delete(differences);
    return ok;
}
