#include "harness/report/explain.h"

#include <math.h>

#include "harness/base/text.h"
#include "harness/report/cells.h"
#include "harness/report/counters.h"
#include "harness/report/metrics.h"
#include "harness/store/ratio.h"
#include "harness/store/records.h"
#include "harness/store/series.h"

/* A ceiling binds between these shares of it. Its own measurement is noisy, so a little over 1 is at it. */
static const double NEAR_CEILING = 0.5, PAST_CEILING = 1.1;

/* Describes the parameter whose best value is `best`, and returns the next parameter's. */
static const cJSON *add_parameter(const cJSON *best, cJSON *parameters)
{
    const cJSON *worst = best, *value = best;
    double least_resident_ms = NAN, most_resident_ms = NAN;
    int count = 0;
    for (; value && text_equal(json_text(value, "name"), json_text(best, "name"));
         value = value->next, count++) {
        worst = value;
        least_resident_ms = fmin(least_resident_ms, json_number(value, "resident_ms"));
        most_resident_ms = fmax(most_resident_ms, json_number(value, "resident_ms"));
    }
    if (count < 2)
        return value;
    cJSON *parameter = cJSON_CreateObject();
    cJSON_AddStringToObject(parameter, "name", json_text(best, "name"));
    cJSON_AddNumberToObject(parameter, "values", count);
    json_set(parameter, "best", cJSON_Duplicate(json_member(best, "value"), true));
    json_set(parameter, "worst", cJSON_Duplicate(json_member(worst, "value"), true));
    ratio_to_json(ratio_of_records(best, worst), DEFAULT_THRESHOLD, parameter);
    json_add_figure(parameter, "resident_ratio", most_resident_ms / least_resident_ms);
    int place = 0;
    for (const cJSON *other = parameters->child;
         other && json_number(other, "ratio") >= json_number(parameter, "ratio"); other = other->next)
        place++;
    cJSON_InsertItemInArray(parameters, place, parameter);
    return value;
}

bool explain_series(struct store *store, const cJSON *series, cJSON **explanation, struct error *error)
{
    struct digest today;
    cJSON *best = NULL;
    bool ok = source_hash_current(store, series, &today, error) &&
              series_best(store, series, today.text, &best, error);
    *explanation = NULL;
    if (!ok || !best)
        return ok;
    cJSON *values = series_values(store, series, json_text(best, "source_hash"), error);
    *explanation =
        record_excerpt(best, "explanation",
                       TEXTS("workload", "variant", "device", "backend", "shape", "params", "median_ms",
                             "rate", "stages_ms", "bound", "share", "resident_ms", "resident_stages_ms",
                             "resident_bound", "resident_share", "ceilings", "metrics", "run", "uid"));
    cJSON_AddBoolToObject(*explanation, "stale",
                          today.text[0] && !text_equal(today.text, json_text(best, "source_hash")));
    cJSON *parameters = cJSON_AddArrayToObject(*explanation, "parameters");
    ok = values && (parameters || FAIL_MEMORY(error)) && counters_explain(store, best, *explanation, error);
    for (const cJSON *value = ok ? values->child : NULL; value;)
        value = add_parameter(value, parameters);
    cJSON_Delete(values);
    cJSON_Delete(best);
    return ok;
}

struct figure_keys {
    const char *title, *time, *bound, *share, *stages;
};

static void print_stages(const cJSON *stages, FILE *stream)
{
    double total_ms = 0;
    const cJSON *stage;
    cJSON_ArrayForEach (stage, stages)
        total_ms += stage->valuedouble;
    if (!cJSON_IsObject(stages) || !(total_ms > 0))
        return;
    char list[1024] = "";
    cJSON_ArrayForEach (stage, stages)
        text_append(list, sizeof list, "%s%s %.0f%%", list[0] ? ", " : "", stage->string,
                    100 * stage->valuedouble / total_ms);
    text_flatten(list);
    fprintf(stream, "  Its time goes to: %s.\n", list);
}

static void print_figure(const cJSON *record, const struct figure_keys *keys, FILE *stream)
{
    double ms = json_number(record, keys->time), share = json_number(record, keys->share);
    char bound[64];
    text_copy(bound, sizeof bound, json_text(record, keys->bound));
    text_flatten(bound);
    if (isnan(ms))
        return;
    fprintf(stream, "- %s: %.4g ms. ", keys->title, ms);
    if (!(share > 0))
        fputs("No ceiling was measured with it.\n", stream);
    else if (share > PAST_CEILING)
        fprintf(
            stream,
            "It passes its nearest ceiling, %s (%.4g ms), by %.2fx: not all of its work meets that limit.\n",
            bound, ms * share, share);
    else if (share >= 1)
        fprintf(stream, "Bound by %s: it is at %.0f%% of that ceiling as measured (%.4g ms).\n", bound,
                100 * share, ms * share);
    else if (share >= NEAR_CEILING)
        fprintf(stream,
                "Bound by %s: it is at %.0f%% of that ceiling (%.4g ms), so at most %.2fx is left to gain.\n",
                bound, 100 * share, ms * share, 1 / share);
    else
        fprintf(stream,
                "The nearest ceiling is %s (%.4g ms), but it is at only %.2g%% of that: %.1fx away.\n", bound,
                ms * share, 100 * share, 1 / share);
    print_stages(json_member(record, keys->stages), stream);
}

static void print_ceilings(const cJSON *ceilings, FILE *stream)
{
    static const char *const known[][3] = {{"link_gbs", "link", "GB/s"},
                                           {"memory_gbs", "memory", "GB/s"},
                                           {"int8_tops", "arithmetic", "int8 TOPS"},
                                           {"fp32_tflops", "FP32", "TFLOP/s"},
                                           {"fp64_tflops", "FP64", "TFLOP/s"},
                                           {"launch_ms", "launch", "ms"}};
    char list[256] = "";
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (json_member(ceilings, known[i][0]))
            text_append(list, sizeof list, "%s%s %.4g %s", list[0] ? ", " : "", known[i][1],
                        json_number(ceilings, known[i][0]), known[i][2]);
    if (list[0])
        fprintf(stream, "- Ceilings measured in that run: %s.\n", list);
    if (json_member(ceilings, "int8_instruction"))
        text_printf(stream, "- The int8 ceiling is the rate of %s.\n",
                    json_text(ceilings, "int8_instruction"));
}

static void cell_value(struct sheet *sheet, const cJSON *value)
{
    if (cJSON_IsNumber(value))
        sheet_cell(sheet, "%.15g", value->valuedouble);
    else
        sheet_cell(sheet, "%s", cJSON_IsString(value) ? value->valuestring : "");
}

static bool print_parameters(const cJSON *explanation, FILE *stream, struct error *error)
{
    struct sheet sheet = {0};
    sheet_text_column(&sheet, "Parameter");
    cells_number_columns(&sheet,
                         TEXTS("Values", "Best", "Worst", "Time at worst / best", "Resident, worst / best"));
    sheet_text_column(&sheet, "Matters");
    const cJSON *parameter;
    cJSON_ArrayForEach (parameter, json_member(explanation, "parameters")) {
        const char *verdict = json_text(parameter, "verdict");
        cell_text(&sheet, parameter, "name");
        sheet_number(&sheet, json_number(parameter, "values"), 0, "");
        cell_value(&sheet, json_member(parameter, "best"));
        cell_value(&sheet, json_member(parameter, "worst"));
        sheet_cell(&sheet, "%s", ratio_describe(parameter).text);
        sheet_number(&sheet, json_number(parameter, "resident_ratio"), 3, "");
        sheet_cell(&sheet, "%s",
                   text_equal(verdict, "slower") ? "yes"
                   : text_equal(verdict, "same") ? "no"
                                                 : verdict);
    }
    if (sheet_row_count(&sheet) > 0)
        fputs("\nWhat each parameter's worst value costs, with the others at their best:\n\n", stream);
    else if (cJSON_GetArraySize(json_member(explanation, "params")) > 0)
        fputs("- No parameter was varied at this shape; measure with --sweep or --set NAME=all to see which "
              "matter.\n",
              stream);
    return sheet_finish(&sheet, stream, error);
}

bool explanation_print(const cJSON *explanation, FILE *stream, struct error *error)
{
    const struct figure_keys figures[] = {
        {workload_is_built_in(json_text(explanation, "workload")) ? "Pipeline" : "Time", "median_ms", "bound",
         "share", "stages_ms"},
        {"Resident", "resident_ms", "resident_bound", "resident_share", "resident_stages_ms"}};
    struct values_text params = values_describe_json(json_member(explanation, "params"));
    fprintf(stream, "%s:\n\n", series_label(explanation).text);
    if (params.text[0])
        fprintf(stream, "- Fastest with %s.\n", params.text);
    if (cJSON_IsTrue(json_member(explanation, "stale")))
        fputs("- Stale: measured with other sources than the variant has now.\n", stream);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        print_figure(explanation, &figures[i], stream);
    if (json_member(explanation, "metrics"))
        fprintf(stream, "- Metrics: %s.\n", metrics_describe(explanation, "").text);
    print_ceilings(json_member(explanation, "ceilings"), stream);
    return print_parameters(explanation, stream, error) &&
           counters_print_explanation(explanation, stream, error);
}
