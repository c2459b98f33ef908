/* The views of resident times. They differ in which results they show. */
#include <math.h>

#include "harness/base/text.h"
#include "harness/report/metrics.h"
#include "harness/report/resident.h"
#include "harness/report/views.h"

/* The fastest resident result on the same device and shape, of the baselines or of all. */
static const struct result *find_fastest(const struct view_request *request, const struct result *like,
                                         bool among_baselines)
{
    const struct results *results = request->results;
    const struct result *fastest = NULL;
    for (const struct result *other = results->items; other < results->items + results->count; other++)
        if (resident_ms(other) < (fastest ? resident_ms(fastest) : INFINITY) &&
            text_equal(other->device, like->device) && values_equal(&other->shape, &like->shape) &&
            (among_baselines ? other->variant && other->variant->is_baseline
                             : view_shows_variant(request, other->name)))
            fastest = other;
    return fastest;
}

static void add_row(const struct view_request *request, const struct result *result, bool shows_shape,
                    const struct stage_names *metrics, struct view *view)
{
    struct sheet *sheet = &view->sheet;
    const cJSON *stages = json_member(result->record,
                                      request->results->workload->steps ? "stages_ms" : "resident_stages_ms"),
                *stage;
    const struct result *baseline = find_fastest(request, result, true);
    char by_stage[256] = "", of_bound[64], of_baseline[96];
    cJSON_ArrayForEach (stage, stages)
        if (stages->child->next && stage->string)
            text_append(by_stage, sizeof by_stage, "%s%s %.4f", by_stage[0] ? ", " : "", stage->string,
                        stage->valuedouble);
    text_format(of_bound, sizeof of_bound, "%% of %s", resident_bound(result));
    text_format(of_baseline, sizeof of_baseline, "x %s", baseline ? baseline->name : "");
    double gain = baseline && baseline != result ? resident_ms(baseline) / resident_ms(result) : NAN;

    json_add_figure(view_add_row(view, "table_row", result), "vs_baseline", gain);
    sheet_cell(sheet, "%s", shows_shape ? values_describe(&result->shape).text : "");
    sheet_cell(sheet, "%s", result->name);
    sheet_cell(sheet, "%s", result->device);
    sheet_cell(sheet, "%s",
               shows_shape ? "" : values_describe_json(json_member(result->record, "params")).text);
    sheet_figure(sheet, resident_ms(result));
    sheet_cell(sheet, "%s", by_stage);
    metric_cells(metrics, result, sheet);
    sheet_cell(sheet, "%s", rate_describe(resident_rate(result)).text);
    sheet_number(sheet, json_number(result->record, "input_bytes") / resident_ms(result) * 1e-6, 1, "");
    sheet_number(sheet, 100 * resident_share(result), 0, of_bound);
    sheet_number(sheet, gain, 2, of_baseline);
    double relative_error = json_number(result->record, "relative_error");
    if (isnan(relative_error))
        sheet_cell(sheet, "%s", "");
    else
        sheet_cell(sheet, "%.1e", relative_error);
    view_add_remarks(request, result, true, view);
}

typedef bool result_filter(const struct view_request *request, const struct result *result);

static void fill(const struct view_request *request, result_filter *is_shown, bool shows_shape,
                 struct view *view)
{
    const struct results *results = request->results;
    char rate_heading[64];
    text_format(rate_heading, sizeof rate_heading, "Rate, %s/s", results->workload->unit);
    text_format(view->caption, sizeof view->caption, "%s%s%s, resident:", results->workload->name,
                shows_shape ? "" : ", ", shows_shape ? "" : values_describe(&request->shape).text);
    sheet_text_column(&view->sheet, "Shape");
    sheet_text_column(&view->sheet, "Version");
    sheet_text_column(&view->sheet, "Device");
    sheet_text_column(&view->sheet, "Parameters");
    sheet_number_column(&view->sheet, "Time, ms");
    sheet_text_column(&view->sheet, "By stage");
    struct stage_names metrics = metric_names(results);
    metric_columns(&metrics, &view->sheet);
    sheet_number_column(&view->sheet, rate_heading);
    sheet_number_column(&view->sheet, "Input GB/s");
    sheet_number_column(&view->sheet, "Share of ceiling");
    sheet_number_column(&view->sheet, "vs. baseline");
    sheet_number_column(&view->sheet, "Relative error");
    sheet_text_column(&view->sheet, "Remarks");
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = results->items[i].is_best ? resident_best(results, i) : NULL;
        if (result && view_shows_device(request, result->device) &&
            view_shows_variant(request, result->name) && (!is_shown || is_shown(request, result)))
            add_row(request, result, shows_shape, &metrics, view);
    }
}

static bool has_the_shape(const struct view_request *request, const struct result *result)
{
    return values_equal(&result->shape, &request->shape);
}

void view_resident(const struct view_request *request, struct view *view)
{
    fill(request, has_the_shape, false, view);
}

void view_shapes(const struct view_request *request, struct view *view)
{
    fill(request, NULL, true, view);
}

static bool leads_at_its_scale(const struct view_request *request, const struct result *result)
{
    return scaling_includes(request->results, result, &request->shape) &&
           find_fastest(request, result, false) == result;
}

void view_scaling(const struct view_request *request, struct view *view)
{
    fill(request, leads_at_its_scale, true, view);
}
