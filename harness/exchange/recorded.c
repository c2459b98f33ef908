#include "harness/exchange/recorded.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "harness/base/date.h"
#include "harness/exchange/gzip.h"
#include "harness/exchange/outline.h"
#include "harness/exchange/vocabulary.h"
#include "harness/space/expression.h"
#include "harness/space/reals.h"
#include "harness/spec/spec.h"

static const double FAILURE_MS = 1e20; /* what early versions of Kernel Tuner wrote for a failure */

struct source {
    const cJSON *header;
    cJSON *blank; /* what all its records share */
    double unit_ms;
};

/* What an entry of either format says. Its members are the entry's. */
struct entry {
    cJSON *params; /* but this is new */
    enum status status;
    const char *failure;
    double time, unit_ms;
    const cJSON *samples;
    const char *objective;
};

/* Some writers put their numbers in quotes. Anything else is NAN. */
static double number_in(const cJSON *item)
{
    double number = cJSON_GetNumberValue(item);
    if (cJSON_IsString(item))
        text_to_number(item->valuestring, &number);
    return number;
}

/* Of several objectives, the first. */
static const char *objective_in(const cJSON *item)
{
    const char *name = cJSON_GetStringValue(cJSON_IsArray(item) ? item->child : item);
    return name ? name : "";
}

/* Leaves *unit_ms alone if the name is empty. */
static bool find_unit(const char *name, double *unit_ms, struct error *error)
{
    static const struct {
        const char *start;
        double ms;
    } units[] = {{"mil", 1}, {"ms", 1}, {"mic", 1e-3}, {"us", 1e-3}, {"µs", 1e-3}, {"n", 1e-6}, {"s", 1e3}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strncasecmp(name, units[i].start, strlen(units[i].start)) == 0) {
            *unit_ms = units[i].ms;
            return true;
        }
    return !name[0] || FAIL(error, ERROR_INPUT, "unknown unit of time \"%s\"; use milliseconds", name);
}

static void add_costs(cJSON *record, const cJSON *times, bool is_t4, double unit_ms)
{
    cJSON *costs = cJSON_CreateObject();
    for (size_t i = 0; i < COUNT_OF(COST_NAMES); i++) {
        double cost = number_in(json_member(times, is_t4 ? COST_NAMES[i].t4 : COST_NAMES[i].kernel_tuner));
        cost = isnan(cost) && i == 0 ? number_in(json_member(times, "compilation")) : cost;
        if (isfinite(cost))
            cJSON_AddNumberToObject(costs, COST_NAMES[i].own, cost * unit_ms);
    }
    json_set(record, "costs_ms", costs);
}

static void add_metric(cJSON *record, const char *name, const cJSON *value)
{
    if (!isfinite(number_in(value)))
        return;
    cJSON *metrics = json_member(record, "metrics");
    json_set(metrics ? metrics : cJSON_AddObjectToObject(record, "metrics"), name,
             cJSON_CreateNumber(number_in(value)));
}

static bool is_bookkeeping(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(COST_NAMES); i++)
        if (text_equal(key, COST_NAMES[i].kernel_tuner))
            return true;
    return text_equal(key, "time") || text_equal(key, "timestamp");
}

static bool read_cache_entry(const struct source *source, const cJSON *item, struct entry *entry,
                             cJSON *record, struct error *error)
{
    const cJSON *key, *member;
    entry->params = cJSON_CreateObject();
    cJSON_ArrayForEach (key, json_member(source->header, "tune_params_keys")) {
        const cJSON *value = json_member(item, cJSON_GetStringValue(key));
        if (!value)
            return FAIL(error, ERROR_INPUT, "this entry lacks one of the \"tune_params_keys\"");
        json_set(entry->params, key->valuestring, cJSON_Duplicate(value, true));
    }
    entry->time = number_in(json_member(item, "time"));
    entry->failure =
        json_text(item, json_member(item, "__error__") || !isnan(entry->time) ? "__error__" : "time");
    entry->status = STATUS_OK;
    while (entry->status < STATUS_LAUNCH_FAILED &&
           !text_equal(entry->failure, STATUS_NAMES[entry->status].kernel_tuner))
        entry->status++;
    entry->objective = objective_in(json_member(source->header, "objective"));
    entry->samples = json_member(item, "times");
    add_costs(record, item, false, 1);
    cJSON_ArrayForEach (member, item)
        if (!json_member(entry->params, member->string) && !is_bookkeeping(member->string))
            add_metric(record, member->string, member);
    return true;
}

static bool read_t4_entry(const cJSON *item, struct entry *entry, cJSON *record, struct error *error)
{
    const cJSON *measurement, *sample;
    const char *invalidity = json_text(item, "invalidity");
    entry->status = STATUS_OK;
    while (entry->status < STATUS_COUNT && !text_equal(invalidity, STATUS_NAMES[entry->status].t4))
        entry->status++;
    if (entry->status == STATUS_COUNT || !cJSON_IsObject(json_member(item, "configuration")))
        return FAIL(error, ERROR_INPUT,
                    "a result needs a \"configuration\" and one of T4's \"invalidity\" names");
    entry->params = cJSON_Duplicate(json_member(item, "configuration"), true);
    entry->failure = invalidity;
    const cJSON *correctness = json_member(item, "correctness");
    if (entry->status == STATUS_OK && (number_in(correctness) == 0 || cJSON_IsFalse(correctness))) {
        entry->status = STATUS_WRONG;
        entry->failure = "its recorded correctness is 0";
    }
    entry->objective = objective_in(json_member(item, "objectives"));
    entry->samples = json_member(json_member(item, "times"), "runtimes");
    cJSON_ArrayForEach (sample, entry->samples)
        entry->time += number_in(sample);
    entry->time /= fmax(cJSON_GetArraySize(entry->samples), 1);
    cJSON_ArrayForEach (measurement, json_member(item, "measurements")) {
        const char *name = json_text(measurement, "name");
        const cJSON *value = json_member(measurement, "value");
        if (!text_equal(name, "time") && !text_equal(name, "TotalDuration"))
            add_metric(record, name, value);
        else if (json_text(measurement, "value")[0] && isnan(number_in(value)) && entry->status != STATUS_OK)
            entry->failure = json_text(measurement, "value");
        else if (find_unit(json_text(measurement, "unit"), &entry->unit_ms, error))
            entry->time = number_in(value);
        else
            return false;
    }
    add_costs(record, json_member(item, "times"), true, entry->unit_ms);
    return true;
}

static void add_outcome(cJSON *record, struct entry entry)
{
    double time_ms = entry.time * entry.unit_ms;
    if (entry.status == STATUS_OK && !(time_ms > 0 && time_ms < FAILURE_MS)) {
        entry.status = STATUS_LAUNCH_FAILED;
        entry.failure = "the recorded time is not a number above 0";
    }
    /* A record of our own knows the kind of its failure better. */
    if (entry.status == STATUS_OK || status_of(record) == STATUS_OK || status_of(record) == STATUS_COUNT)
        json_set(record, "status", cJSON_CreateString(status_name(entry.status)));
    if (entry.status != STATUS_OK) {
        cJSON_DeleteItemFromObjectCaseSensitive(record, "median_ms");
        if (!json_member(record, "message"))
            cJSON_AddStringToObject(record, "message", entry.failure);
        return;
    }
    json_set(record, "median_ms", cJSON_CreateNumber(time_ms));
    cJSON *samples = cJSON_CreateArray();
    const cJSON *sample;
    cJSON_ArrayForEach (sample, entry.samples)
        if (isfinite(number_in(sample)))
            cJSON_AddItemToArray(samples, cJSON_CreateNumber(number_in(sample) * entry.unit_ms));
    json_set(record, "samples_ms", samples);
    if (json_member(json_member(record, "metrics"), entry.objective))
        json_set(record, "objective", cJSON_CreateString(entry.objective));
}

/* The log orders times as text, so "2023-12-22 10:54:05.5+01:00" becomes "2023-12-22T09:54:05.5Z". */
static void add_time_stamp(cJSON *record, const char *stamp)
{
    struct date date;
    if (!date_parse(stamp, &date))
        return;
    struct short_text time = date_text(date.second);
    text_append(time.text, sizeof time.text, "%.*s%s", (int)min_i64(date.fraction_length, 10), date.fraction,
                date.has_zone ? "Z" : "");
    cJSON_AddStringToObject(record, "measured_at", time.text);
}

static cJSON *make_record(const struct source *source, cJSON *item, struct span text, bool is_t4,
                          struct error *error)
{
    struct entry entry = {.unit_ms = source->unit_ms};
    cJSON *record = cJSON_Duplicate(source->blank, true);
    bool ok =
        (record || FAIL_MEMORY(error)) && (is_t4 ? read_t4_entry(item, &entry, record, error)
                                                 : read_cache_entry(source, item, &entry, record, error));
    json_set(record, "params", entry.params);
    const cJSON *param;
    cJSON_ArrayForEach (param, json_member(record, "params")) {
        if (cJSON_IsNumber(param) && span_has_real(text, param->string))
            reals_mark(record, param->string);
        if (ok && cJSON_IsObject(param))
            ok = FAIL(error, ERROR_INPUT, "the parameter \"%s\" must be a finite number or text",
                      param->string);
    }
    add_time_stamp(record, json_text(item, "timestamp"));
    if (!ok || cJSON_IsObject(json_member(item, OWN_MEMBER))) {
        cJSON_Delete(record);
        record = ok ? cJSON_DetachItemFromObjectCaseSensitive(item, OWN_MEMBER) : NULL;
    }
    if (record)
        add_outcome(record, entry);
    return record;
}

/* A size given as text, such as "4096*2", is worked out. One that names parameters stays text, and so still
 * keeps its rows apart. Kernel Tuner writes "callable" where it cannot say. */
static cJSON *read_size(const cJSON *item)
{
    const char *text = cJSON_GetStringValue(item);
    if (!text || text_equal(text, "callable"))
        return cJSON_IsNumber(item) ? cJSON_Duplicate(item, false) : NULL;
    struct error not_constant;
    struct datum value;
    struct expression *expression = expression_parse(text, NULL, 0, &not_constant);
    bool is_number =
        expression && expression_evaluate(expression, NULL, &value, &not_constant) && datum_is_number(value);
    expression_destroy(expression);
    return is_number ? cJSON_CreateNumber(datum_number(value)) : cJSON_Duplicate(item, false);
}

/* A device without a name is named after the file, so that it is not ranked with another. */
static cJSON *make_blank(const cJSON *names, const char *path)
{
    static const char *const dimensions[] = {"size_x", "size_y", "size_z"};
    const char *file_name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    char stem[256], device[300];
    text_format(stem, sizeof stem, "%.*s",
                (int)(strstr(file_name, ".json") ? (size_t)(strstr(file_name, ".json") - file_name)
                                                 : strlen(file_name)),
                file_name);
    text_format(device, sizeof device, UNNAMED_DEVICE "%s", stem);
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "kind", "measurement");
    cJSON_AddStringToObject(record, "workload", USER_WORKLOAD);
    cJSON_AddStringToObject(record, "variant",
                            json_text(names, "kernel_name")[0] ? json_text(names, "kernel_name") : stem);
    cJSON_AddStringToObject(record, "device",
                            json_text(names, "device_name")[0] ? json_text(names, "device_name") : device);
    cJSON *shape = cJSON_AddObjectToObject(record, "shape");
    const cJSON *size = json_member(names, "problem_size");
    for (int axis = 0; axis < 3; axis++) {
        const cJSON *extent = cJSON_IsArray(size) ? cJSON_GetArrayItem(size, axis) : axis == 0 ? size : NULL;
        json_set(shape, dimensions[axis], read_size(extent));
    }
    cJSON_AddStringToObject(record, "verification", "imported");
    return record;
}

static bool read_entries(const struct outline *outline, const char *path, recorded_listener *listener,
                         void *context, struct error *error)
{
    bool is_t4 = text_equal(outline->body, "results");
    if (!is_t4 && (!outline->body || !cJSON_IsArray(json_member(outline->header, "tune_params_keys"))))
        return FAIL(error, ERROR_INPUT, "%s is neither a Kernel Tuner cache nor a T4 file; check the path",
                    path);
    const cJSON *metadata = json_member(outline->header, "metadata");
    struct source source = {outline->header, make_blank(is_t4 ? metadata : outline->header, path), 1};
    bool ok = find_unit(json_text(metadata, "timeunit"), &source.unit_ms, error);
    for (size_t i = 0; ok && i < outline->entry_count; i++) {
        cJSON *item = outline_entry(outline, i, error);
        cJSON *record = item ? make_record(&source, item, outline->entries[i], is_t4, error) : NULL;
        ok = record && listener(record, context, error);
        if (!ok)
            error_prefix(error, "%s:%ld", path, outline_line(outline, outline->entries[i].start));
        cJSON_Delete(record);
        cJSON_Delete(item);
    }
    cJSON_Delete(source.blank);
    if (ok && outline->is_cut_off)
        fprintf(stderr, "warning: %s is cut off; its %zu whole entries were read\n", path,
                outline->entry_count);
    return ok;
}

bool recorded_read(const char *path, const char *name, recorded_listener *listener, void *context,
                   struct error *error)
{
    struct outline outline;
    bool ok = outline_load(&outline, path, (const char *const[]){"cache", "results", NULL}, error) &&
              read_entries(&outline, name, listener, context, error);
    outline_release(&outline);
    return ok;
}

bool recorded_recognise(const char *path)
{
    char start[1 << 16] = "";
    FILE *file = fopen(path, "rbe");
    size_t size_bytes = file ? fread(start, 1, sizeof start - 1, file) : 0;
    if (file)
        fclose(file);
    if (size_bytes == 0 || gzip_has_magic(start))
        return size_bytes > 0;
    cJSON *first = cJSON_ParseWithOpts(start, NULL, false);
    bool is_export = json_member(first, "kind") != NULL;
    cJSON_Delete(first);
    return !is_export && (strstr(start, "\"tune_params_keys\"") || strstr(start, "\"cache\"") ||
                          strstr(start, "\"results\""));
}
