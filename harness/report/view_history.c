#include <ctype.h>
#include <math.h>

#include "harness/base/text.h"
#include "harness/report/cells.h"
#include "harness/report/metrics.h"
#include "harness/report/published.h"
#include "harness/report/views.h"

/* The yardstick's rate if it applies at this shape, else NAN. */
static double yardstick_rate(const struct view_request *request)
{
    const struct workload *workload = request->results->workload;
    bool applies = workload->yardstick_name &&
                   workload_shapes_agree(workload, &request->shape, &(struct values){0}, true);
    return applies ? workload->yardstick_rate : NAN;
}

static void add_rates(const struct view_request *request, double rate, double parent_rate, struct view *view,
                      cJSON *row)
{
    sheet_cell(&view->sheet, "%s", rate_describe(rate).text);
    sheet_number(&view->sheet, 100 * rate / yardstick_rate(request), 0, "%");
    sheet_number(&view->sheet, rate / parent_rate, 2, "x");
    json_add_figure(row, "vs_yardstick", rate / yardstick_rate(request));
    json_add_figure(row, "vs_parent", rate / parent_rate);
}

static void add_measured(const struct view_request *request, const struct ladder *ladder,
                         const struct result *rung, struct view *view, void *context)
{
    const struct result *parent = rung->variant ? ladder_find(ladder, rung->variant->parent) : NULL;
    sheet_cell(&view->sheet, "%s", rung->name);
    sheet_cell(&view->sheet, "%s", rung->device);
    sheet_cell(&view->sheet, "%s", rung->variant ? rung->variant->idea : "");
    if (request->results->workload->steps) {
        cell_values(&view->sheet, rung->record, "params");
        sheet_figure(&view->sheet, rung->median_ms);
        metric_cells(context, rung, &view->sheet);
    }
    add_rates(request, rung->rate, parent ? parent->rate : NAN, view, view_add_row(view, "table_row", rung));
    char of_bound[64];
    text_format(of_bound, sizeof of_bound, "%% of %s", json_text(rung->record, "bound"));
    sheet_number(&view->sheet, 100 * json_number(rung->record, "share"), 0, of_bound);
    view_add_remarks(request, rung, false, view);
}

static double published_rate(const cJSON *set, const char *variant)
{
    const cJSON *figure;
    cJSON_ArrayForEach (figure, json_member(set, "figures"))
        if (text_equal(json_text(figure, "variant"), variant))
            return json_number(figure, "rate");
    return NAN;
}

static void add_published(const struct view_request *request, const cJSON *set, const cJSON *figure,
                          struct view *view)
{
    const struct workload *workload = request->results->workload;
    struct error unknown;
    const struct variant *variant = variant_find(workload, json_text(figure, "variant"), &unknown);
    if (!variant || !view_shows_variant(request, variant->name) ||
        !view_shows_device(request, json_text(set, "device")) ||
        !published_has_shape(workload, figure, &request->shape))
        return;
    cJSON *row = cJSON_CreateObject();
    cJSON_AddItemToArray(view->rows, row);
    cJSON_AddStringToObject(row, "kind", "published");
    cJSON_AddStringToObject(row, "workload", workload->name);
    cJSON_AddStringToObject(row, "variant", variant->name);
    cJSON_AddStringToObject(row, "device", json_text(set, "device"));
    cJSON_AddStringToObject(row, "source", json_text(set, "source"));
    json_add_figure(row, "rate", json_number(figure, "rate"));

    sheet_cell(&view->sheet, "%s", variant->name);
    sheet_cell(&view->sheet, "%s (%s)", json_text(set, "device"), json_text(set, "label"));
    sheet_cell(&view->sheet, "%s", variant->idea);
    add_rates(request, json_number(figure, "rate"), published_rate(set, variant->parent), view, row);
    sheet_cell(&view->sheet, "%s", "");
    sheet_cell(&view->sheet, "%s", "");
    view_add_footnote(view, "%s: %s", json_text(set, "label"), json_text(set, "source"));
}

void view_history(const struct view_request *request, struct view *view)
{
    const struct workload *workload = request->results->workload;
    char rate_heading[64], yardstick_heading[64];
    text_format(rate_heading, sizeof rate_heading, "%c%s/sec", toupper(workload->unit[0]),
                workload->unit + 1);
    text_format(yardstick_heading, sizeof yardstick_heading, "vs. %s",
                workload->yardstick_name ? workload->yardstick_name : "");
    text_format(view->caption, sizeof view->caption, "%s%s%s, %s:", workload->name,
                request->shape.count ? ", " : "", values_describe(&request->shape).text,
                workload->steps ? "on data that is on the device" : "from host memory to host memory");
    sheet_text_column(&view->sheet, "Version");
    sheet_text_column(&view->sheet, "Device");
    sheet_text_column(&view->sheet, "Change");
    struct stage_names metrics = metric_names(request->results);
    if (workload->steps) {
        sheet_text_column(&view->sheet, "Parameters");
        sheet_number_column(&view->sheet, "Time, ms");
        metric_columns(&metrics, &view->sheet);
    }
    sheet_number_column(&view->sheet, rate_heading);
    sheet_number_column(&view->sheet, yardstick_heading);
    sheet_number_column(&view->sheet, "vs. parent");
    sheet_number_column(&view->sheet, "Share of ceiling");
    sheet_text_column(&view->sheet, "Remarks");
    view_each_rung(request, add_measured, view, &metrics);

    cJSON *sets = published_load(workload, "history");
    const cJSON *set, *figure;
    cJSON_ArrayForEach (set, sets)
        cJSON_ArrayForEach (figure, json_member(set, "figures"))
            add_published(request, set, figure, view);
    cJSON_Delete(sets);
}
