#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/exchange/selection.h"
#include "harness/exchange/vocabulary.h"
#include "harness/exchange/writers.h"
#include "harness/tune/space.h"

static const char *const FIGURES[] = {"resident_ms", "energy_j",    "power_w",
                                      "registers",   "spill_bytes", "shared_bytes"};

/* An object whose keys are the names and dimensions in which the records differ. */
static cJSON *find_differences(const cJSON *records)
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

static cJSON *configuration_of(const cJSON *record, const cJSON *differences)
{
    cJSON *configuration = cJSON_Duplicate(json_member(record, "params"), true);
    const cJSON *key;
    cJSON_ArrayForEach (key, differences) {
        const cJSON *value =
            json_member(cJSON_IsTrue(key) ? record : json_member(record, "shape"), key->string);
        if (value)
            json_set(configuration, key->string, cJSON_Duplicate(value, true));
    }
    return configuration;
}

static cJSON *samples_of(const cJSON *record)
{
    const cJSON *samples = json_member(record, "samples_ms");
    return samples ? cJSON_Duplicate(samples, true) : cJSON_CreateArray();
}

static double cost_of(const cJSON *record, const char *name)
{
    double cost_ms = json_number(json_member(record, "costs_ms"), name);
    return isnan(cost_ms) ? 0 : cost_ms;
}

static const char *failure_of(const cJSON *record)
{
    return status_of(record) < STATUS_COUNT ? STATUS_NAMES[status_of(record)].kernel_tuner : "ErrorConfig";
}

static cJSON *metrics_of(const cJSON *record)
{
    const cJSON *imported = json_member(record, "metrics");
    cJSON *metrics = cJSON_IsObject(imported) ? cJSON_Duplicate(imported, true) : cJSON_CreateObject();
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++)
        json_add_figure(metrics, FIGURES[i], json_number(record, FIGURES[i]));
    return metrics;
}

static void add_origin(cJSON *entry, const cJSON *record)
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

static void add_names(cJSON *object, const cJSON *record, const cJSON *differences)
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

/* Takes the item. Without `is_whole`, its closing bracket is left out. */
static bool print(FILE *stream, const char *before, cJSON *item, bool is_whole, struct error *error)
{
    char *text = cJSON_PrintUnformatted(item);
    cJSON_Delete(item);
    if (!text)
        return FAIL_MEMORY(error);
    fprintf(stream, "%s%.*s", before, (int)strlen(text) - !is_whole, text);
    free(text);
    return true;
}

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
    cJSON *result = cJSON_CreateObject(), *metrics = metrics_of(record);
    const cJSON *metric;
    json_set(result, "configuration", configuration_of(record, differences));
    cJSON *times = cJSON_AddObjectToObject(result, "times");
    for (size_t i = 0; i < COUNT_OF(COST_NAMES); i++)
        cJSON_AddNumberToObject(times, COST_NAMES[i].t4, cost_of(record, COST_NAMES[i].own));
    json_set(times, "runtimes", samples_of(record));
    cJSON_AddStringToObject(result, "invalidity", STATUS_NAMES[status].t4);
    cJSON_AddNumberToObject(result, "correctness", status == STATUS_OK);
    json_set(result, "objectives", cJSON_CreateStringArray((const char *[]){"time"}, 1));
    cJSON *measurements = cJSON_AddArrayToObject(result, "measurements");
    add_measurement(measurements, "time",
                    status == STATUS_OK ? cJSON_CreateNumber(json_number(record, "median_ms"))
                                        : cJSON_CreateString(failure_of(record)),
                    "ms");
    cJSON_ArrayForEach (metric, metrics)
        add_measurement(measurements, metric->string, cJSON_Duplicate(metric, false), "");
    cJSON_Delete(metrics);
    add_origin(result, record);
    return result;
}

bool write_t4(const cJSON *records, FILE *stream, struct error *error)
{
    cJSON *differences = find_differences(records), *metadata = cJSON_CreateObject();
    cJSON_AddStringToObject(metadata, "timeunit", "milliseconds");
    add_names(metadata, records->child, differences);
    bool ok = print(stream, "{\"schema_version\":\"1.0.0\",\n\"metadata\":", metadata, true, error);
    fputs(",\n\"results\":[", stream);
    for (const cJSON *record = records->child; ok && record; record = record->next)
        ok = print(stream, record == records->child ? "\n" : ",\n", t4_result(record, differences), true,
                   error);
    fputs("\n]}\n", stream);
    cJSON_Delete(differences);
    return ok;
}

/* The values as Python prints them, with commas between. A parameter with any real value is all reals. */
static cJSON *cache_key(const struct space *space, const cJSON *configuration)
{
    char key[VALUES_MAX * DATUM_TEXT_BYTES] = "";
    for (int p = 0; p < space->parameter_count; p++) {
        const struct space_parameter *parameter = &space->parameters[p];
        struct datum value = {0};
        datum_from_json(&value, json_member(configuration, parameter->name));
        for (int i = 0; i < parameter->count && value.kind == DATUM_INTEGER; i++)
            if (parameter->values[i].kind == DATUM_REAL)
                value = datum_real(datum_number(value));
        text_append(key, sizeof key, "%s%s", p ? "," : "",
                    value.kind != DATUM_BOOLEAN ? datum_spell(value).text
                    : value.integer             ? "True"
                                                : "False");
    }
    return cJSON_CreateString(key);
}

static cJSON *cache_entry(const cJSON *record, const cJSON *configuration)
{
    cJSON *entry = cJSON_Duplicate(configuration, true), *metrics = metrics_of(record);
    const cJSON *metric;
    if (status_of(record) == STATUS_OK) {
        cJSON_AddNumberToObject(entry, "time", json_number(record, "median_ms"));
        json_set(entry, "times", samples_of(record));
    } else {
        cJSON_AddStringToObject(entry, "time", failure_of(record)); /* where versions before 1.4 look */
        cJSON_AddStringToObject(entry, "__error__", failure_of(record));
    }
    for (size_t i = 0; i < COUNT_OF(COST_NAMES); i++)
        cJSON_AddNumberToObject(entry, COST_NAMES[i].kernel_tuner, cost_of(record, COST_NAMES[i].own));
    cJSON_ArrayForEach (metric, metrics)
        if (!json_member(entry, metric->string))
            json_set(entry, metric->string, cJSON_Duplicate(metric, false));
    cJSON_Delete(metrics);
    add_origin(entry, record);
    return entry;
}

/* By hand, because cJSON would write the real 1.0 as 1, and Python would then look for another key. */
static bool print_values(FILE *stream, const struct space_parameter *parameter, struct error *error)
{
    bool is_real = false, ok = true;
    for (int i = 0; i < parameter->count; i++)
        is_real |= parameter->values[i].kind == DATUM_REAL;
    for (int i = 0; ok && i < parameter->count; i++) {
        struct datum value = parameter->values[i];
        if (is_real && datum_is_number(value))
            fprintf(stream, "%s%s", i ? "," : ":[", datum_spell(datum_real(datum_number(value))).text);
        else
            ok = print(stream, i ? "," : ":[", datum_to_json(value), true, error);
    }
    fputc(']', stream);
    return ok;
}

static bool print_cache(FILE *stream, const cJSON *records, const cJSON *configurations,
                        const cJSON *differences, const struct space *space, struct error *error)
{
    cJSON *header = cJSON_CreateObject();
    add_names(header, records->child, differences);
    cJSON *keys = cJSON_AddArrayToObject(header, "tune_params_keys");
    for (int p = 0; p < space->parameter_count; p++)
        cJSON_AddItemToArray(keys, cJSON_CreateString(space->parameters[p].name));
    bool ok = print(stream, "", header, false, error);
    fputs(",\n\"tune_params\":{", stream);
    for (int p = 0; ok && p < space->parameter_count; p++)
        ok = print(stream, p ? "," : "", cJSON_CreateString(space->parameters[p].name), true, error) &&
             print_values(stream, &space->parameters[p], error);
    fputs("},\n\"objective\":\"time\",\n\"cache\": {", stream);
    const cJSON *configuration = configurations->child;
    for (const cJSON *record = records->child; ok && record;
         record = record->next, configuration = configuration->next)
        ok = print(stream, record == records->child ? "\n" : ",\n", cache_key(space, configuration), true,
                   error) &&
             print(stream, ": ", cache_entry(record, configuration), true, error);
    fputs("}\n}", stream); /* exactly so: Kernel Tuner cuts three characters to add to the file */
    return ok;
}

bool write_kernel_tuner_cache(const cJSON *records, FILE *stream, struct error *error)
{
    cJSON *differences = find_differences(records), *configurations = cJSON_CreateArray();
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
        ok = ok && (cJSON_AddItemToArray(configurations, configuration_of(item, differences)) ||
                    FAIL_MEMORY(error));
    ok = ok && space_from_configurations(&space, configurations, error) &&
         print_cache(stream, records, configurations, differences, &space, error);
    space_release(&space);
    cJSON_Delete(configurations);
    cJSON_Delete(differences);
    return ok;
}
