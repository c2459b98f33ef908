#include "harness/base/text.h"
#include "harness/report/resident.h"
#include "harness/report/views.h"

static void add_row(const struct result *result, struct view *view)
{
    struct sheet *sheet = &view->sheet;
    const cJSON *ceilings = json_member(result->record, "ceilings");
    view_add_row(view, "table_row", result);
    sheet_cell(sheet, "%s", values_describe(&result->shape).text);
    sheet_cell(sheet, "%s", result->name);
    sheet_cell(sheet, "%s", result->device);
    sheet_cell(sheet, "%s", rate_describe(result->rate).text);
    sheet_number(sheet, json_number(result->record, "input_bytes") / result->median_ms * 1e-6, 1, "");
    sheet_number(sheet, json_number(result->record, "output_bytes") / result->median_ms * 1e-6, 1, "");
    sheet_number(sheet, json_number(ceilings, "link_gbs"), 1, "");
    sheet_number(sheet, 100 * json_number(ceilings, "link_ms") / result->median_ms, 1, "%");
    sheet_cell(sheet, "%s", result->is_stale ? "stale" : "");
}

void view_streams(const struct view_request *request, struct view *view)
{
    const struct results *results = request->results;
    char rate_heading[64];
    text_format(rate_heading, sizeof rate_heading, "Rate, %s/s", results->workload->unit);
    text_format(view->caption, sizeof view->caption,
                "%s, with copies and kernels overlapped:", results->workload->name);
    sheet_text_column(&view->sheet, "Shape");
    sheet_text_column(&view->sheet, "Version");
    sheet_text_column(&view->sheet, "Device");
    sheet_number_column(&view->sheet, rate_heading);
    sheet_number_column(&view->sheet, "In, GB/s");
    sheet_number_column(&view->sheet, "Out, GB/s");
    sheet_number_column(&view->sheet, "Link, GB/s");
    sheet_number_column(&view->sheet, "Share of link");
    sheet_text_column(&view->sheet, "Remarks");
    for (const struct result *result = results->items; result < results->items + results->count; result++)
        if (result->is_best && !json_member(result->record, "stages_ms") && !result_is_on_host(result) &&
            view_shows_device(request, result->device) && view_shows_variant(request, result->name))
            add_row(result, view);
}
