#include "harness/report/metrics.h"

#include <math.h>

#include "harness/base/text.h"

struct stage_names metric_names(const struct results *results)
{
    struct stage_names metrics = {0};
    for (size_t i = 0; i < results->count; i++)
        if (results->items[i].is_best)
            stage_names_add(&metrics, json_member(results->items[i].record, "metrics"));
    return metrics;
}

void metric_columns(const struct stage_names *metrics, struct sheet *sheet)
{
    for (int m = 0; m < metrics->count; m++)
        sheet_number_column(sheet, metrics->names[m]);
}

void metric_cells(const struct stage_names *metrics, const struct result *result, struct sheet *sheet)
{
    for (int m = 0; m < metrics->count; m++)
        sheet_figure(sheet, json_number(json_member(result->record, "metrics"), metrics->names[m]));
}

const char *metric_for_charts(const struct results *results)
{
    const cJSON *name, *names = results->count ? json_member(results->items->record, "maximised") : NULL;
    cJSON_ArrayForEach (name, names) {
        bool is_common = cJSON_IsString(name);
        for (size_t i = 0; is_common && i < results->count; i++)
            is_common = json_number(json_member(results->items[i].record, "metrics"), name->valuestring) > 0;
        if (is_common)
            return name->valuestring;
    }
    return NULL;
}

struct values_text metrics_describe(const cJSON *record, const char *prefix)
{
    struct values_text result = {""};
    const cJSON *metric;
    cJSON_ArrayForEach (metric, json_member(record, "metrics"))
        if (cJSON_IsNumber(metric) && metric->string) {
            double size = fabs(metric->valuedouble);
            text_append(result.text, sizeof result.text, size < 1e4 || size > 1e9 ? "%s%.4g %s" : "%s%.0f %s",
                        result.text[0] ? ", " : prefix, metric->valuedouble, metric->string);
        }
    text_flatten(result.text);
    return result;
}
